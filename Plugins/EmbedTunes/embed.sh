#!/usr/bin/env bash
# Usage: embed.sh OUTPUT.swift FILE.abc...
set -euo pipefail
output=$1
shift
{
    echo "let starterFilesVersion: String = \"$(cat "$@" | sha256sum | cut -c 1-16)\""
    echo 'let starterFiles: [(name: String, text: StaticString)] = ['
    for file in "$@"; do
        echo "(\"$(basename "$file")\", ##\"\"\""
        cat "$file"
        printf '\n"""##),\n'
    done
    echo ']'
} >"$output"
