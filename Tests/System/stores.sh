#!/usr/bin/env bash
# Runs inside scripts/checks/test-system's container, beside scripts/common/cluster's PostgreSQL and S3.
set -euxo pipefail
HOME=$(mktemp -d)
export HOME WHISTLE_DATABASE=$WHISTLE_TEST_POSTGRES WHISTLE_ASSETS=s3://whistle/system
sample=/source/Media/Samples/when-the-saints.m4a

whistle upload "$sample" | grep 'When the Saints'
id=$(whistle list --json | grep -oP '"id":"\K\w+')
# A new home has an empty cache, so the audio must come from the bucket.
HOME=$(mktemp -d) whistle download "$id" --output - | cmp - "$sample"
whistle check
