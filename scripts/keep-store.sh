#!/usr/bin/env bash
# Writes a small store with every kind of file, and its answers to some questions. Every later release must give them too.
#
#     scripts/keep-store.sh target/debug/wordloom tests/fixtures/stores/format-2
set -euo pipefail
binary=$(realpath "$1")
mkdir -p "$(dirname "$2")" && mkdir "$2" && cd "$2"
run() { "$binary" --store store "$@"; }

run crawl --demo --delay 0s --max-pages 30
run graph --counts-only --name early --min-pages 3
run news poll --demo --delay 0s
run sql "SELECT split_part(host, '.', 1) AS label, text FROM documents" -o examples.csv
run classify train examples.csv --method linear
run classify run --top 2
run graph --min-pages 5
run graph --topic cooking --counts-only --min-pages 2
run news build
run prune --keep 1d

ask() {
    (IFS=$'\t' && echo "\$ $*")
    run "$@" --format json | tr -d '\n'
    echo
}
{
    for table in pages robots sitemaps documents keywords keyphrases links templates sites records words edges related communities \
        spellings vectors sources feeds items articles stories images topics; do
        ask sql "DESCRIBE $table" | sed -E 's/,"data_type":[^}]*//g'
        ask sql "SELECT count(*) AS count FROM $table"
    done
    ask sql 'SELECT url, hash_of(text) AS text, published FROM documents'
    ask sql 'SELECT url, story_id, duplicate_of FROM articles'
    ask sql 'SELECT count(*) AS count FROM documents' --snapshot early
    ask related waters -n 3
    ask why water salt
    ask diff early main --min-significance 1 -n 3
    ask timeline water salt --snapshots early,topic-cooking,main
    ask news top -n 3
    ask news search 'ferries "thick fog"'
    ask classify eval examples.csv
} >answers.txt
