#!/usr/bin/env bash
# dist.sh MATURIN PROFILE FOLDER: a wheel and an archive for this machine, each with the stripped binary.
set -euo pipefail
maturin=$1 profile=$2 folder=$3

mkdir -p "$folder"
rm -f "$folder"/wordloom_graph-*.whl "$folder"/wordloom-*.tar.gz
"$maturin" build --locked --profile "$profile" --out "$folder"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m zipfile --extract "$folder"/wordloom_graph-*.whl "$scratch"
version=$(basename "$folder"/wordloom_graph-*.whl | cut -d- -f2)
name=wordloom-$version-$(rustc --print host-tuple)
mkdir "$scratch/$name"
install -m 755 "$scratch"/*.data/scripts/wordloom "$scratch/$name"
cp README.md LICENSE "$scratch/$name"
tar -czf "$folder/$name.tar.gz" -C "$scratch" "$name"
ls -lh "$folder"
