#!/usr/bin/env bash
# test-wheel.sh WHEEL: installs it in a new environment. With nothing else on the PATH, runs the demo, the example and its tests.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet "$1" pandas polars
alone() { env -i PATH="$scratch/venv/bin" HOME="$scratch" "$@"; }
cd "$scratch"

alone wordloom --store demo crawl --demo
alone wordloom --store demo graph
alone wordloom --store demo draw -o graph.html
grep -q 'class="dot"' graph.html

alone python "$project/examples/csv_to_chart.py"
alone python "$project/tests/python/test_module.py"
