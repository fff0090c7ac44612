#!/usr/bin/env bash
# conda-program.sh PROGRAM PACKAGE FOLDER
# Prints the folder that holds PROGRAM: one on the PATH, or else FOLDER/bin, after fetching conda-forge's PACKAGE.
set -euo pipefail

if command -v "$1" >/dev/null; then
    dirname "$(command -v "$1")"
    exit
fi
if [ ! -x "$3/bin/$1" ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "error: $1 is not on PATH, and nor is micromamba, mamba or conda to fetch it. Install one of them" >&2
        exit 1
    }
    "$conda" create --yes --quiet --prefix "$3" --override-channels --channel conda-forge "$2" >&2
fi
echo "$3/bin"
