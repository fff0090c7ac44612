"""`frequency`, `concordance` and `collocates` from a new process, beside DuckDB scanning the text."""

import json
import statistics
import sys
from pathlib import Path

from benches import static_site
from benches.corpus import Store
from benches.process import measure
from eval import wikispeedia

# From 400 to 2,000 uses. The copies respell only longer words, so these have ten times the uses in ten.
WORDS = ("moon", "salt", "tower", "wheat", "coal")
RUNS = 3
# DuckDB's answers are rougher: it folds no forms, and its windows know no paragraphs.
SCANS = {
    "frequency": r"SELECT sum(len(regexp_extract_all(text, '(?i)\b{word}\b'))), count(*) FROM {having}",
    "concordance": r"SELECT url, unnest(regexp_extract_all(text, '(?i).{{0,40}}\b{word}\b.{{0,40}}')) AS line FROM {having} "
    "ORDER BY url, line LIMIT 50",
    "collocates": r"SELECT other, count(*) AS times FROM (SELECT unnest(regexp_extract_all(lower(near), '\w+')) AS other "
    r"FROM (SELECT unnest(regexp_extract_all(text, '(?i)(\w+\W+){{0,5}}\b{word}\b(\W+\w+){{0,5}}')) AS near "
    "FROM {having})) GROUP BY other ORDER BY times DESC LIMIT 50",
}
PROGRAM = "import duckdb, sys, time; t = time.perf_counter(); duckdb.sql(sys.argv[1]).fetchall(); print(time.perf_counter() - t)"


def write_copies(data: Path, file: Path, copies: int) -> None:
    """Records that bring their own keywords spare `extract` most of its work, and get the same index."""
    articles = wikispeedia.read(data)
    with file.open("w", encoding="utf-8") as output:
        for copy in range(copies):
            spell = static_site.spelling_of(copy)
            for own in articles:
                record = {
                    "id": f"{copy}/{own.name}",
                    "text": spell(own.text),
                    "language": "en",
                    "keywords": [own.title],
                }
                print(json.dumps(record), file=output)


def indexed(binary: Path, data: Path, scratch: Path, copies: int) -> Store:
    """With its texts beside it, in one Parquet file."""
    store, file = Store(binary, scratch / str(copies)), scratch / "records.jsonl"
    write_copies(data, file, copies)
    store.run("import", file)
    store.run("extract")
    store.run("sql", "SELECT url, text FROM documents WHERE duplicate_of IS NULL", "-o", f"{store.folder}.parquet")
    return store


def medians(store: Store) -> list[float]:
    size, times = store.megabytes("segments") + store.megabytes("index"), []
    print(f"\n{store.run('frequency', *WORDS).messages.splitlines()[0]} The index has {size:.0f} MB.")
    print(f"{'Seconds, the median':20}{'wordloom':>10}{'slowest':>10}{'DuckDB':>10}{'ratio':>8}")
    for command, scan in SCANS.items():
        ours, having = (
            [store.run(command, word).seconds for word in WORDS * RUNS],
            rf"'{store.folder}.parquet' WHERE regexp_matches(text, '(?i)\b{{}}\b')",
        )
        scans = (
            measure(sys.executable, "-c", PROGRAM, scan.format(word=own, having=having.format(own))) for own in WORDS
        )
        theirs = statistics.median(float(run.output.split()[-1]) for run in scans)
        times.append(median := statistics.median(ours))
        print(f"{command:20}{median:10.3f}{max(ours):10.3f}{theirs:10.3f}{theirs / median:8.1f}", flush=True)
    return times


def compare(one: Store, ten: Store) -> None:
    ratios = (
        f"{later / first:.1f} times for {name}"
        for name, first, later in zip(SCANS, medians(one), medians(ten), strict=True)
    )
    print("\nTen times the text takes", ", ".join(ratios))


def report(binary: Path, data: Path, scratch: Path) -> None:
    compare(*(indexed(binary, data, scratch, copies) for copies in (1, 10)))
