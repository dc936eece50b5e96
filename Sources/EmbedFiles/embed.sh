#!/usr/bin/env bash
# Usage: embed.sh OUTPUT.swift FILE...   A PNG goes in as base 64, and anything else as the text that it is.
set -euo pipefail
output=$1
shift
{
    echo "let embeddedFilesVersion: String = \"$(cat "$@" | sha256sum | cut -c 1-16)\""
    echo 'let embeddedFiles: [(name: String, text: StaticString)] = ['
    for file in "$@"; do
        echo "(\"$(basename "$file")\", ##\"\"\""
        if [[ $file == *.png ]]; then base64 --wrap 0 "$file"; else cat "$file"; fi
        printf '\n"""##),\n'
    done
    echo ']'
} >"$output"
