"""Whether the rows of `synonyms` are two names for one thing, in the manuals of PostgreSQL and Python."""

import csv
import hashlib
import shutil
import sys
from pathlib import Path

from eval.wordloom import Wordloom

FILES = ()
LABELS = Path(__file__).with_name("synonyms.tsv")
# Each Debian package, with the abbreviations that must become rules.
MANUALS = {"postgresql-doc-15": ("wal", "mvcc"), "python3.11-doc": ("gil",)}
SAMPLE = 100

Pair = tuple[str, str]


def sample_of(pairs: list[Pair]) -> list[Pair]:
    """By a hash, so that most of the sample stays when the table changes a little."""
    return sorted(pairs, key=lambda pair: hashlib.sha256("\t".join(pair).encode()).digest())[:SAMPLE]


def build(wordloom: Wordloom, package: str) -> None:
    manual, pages = Path("/usr/share/doc", package, "html"), wordloom.scratch / "manual"
    if not manual.is_dir():
        sys.exit(f"The synonyms need a manual: apt-get install {package}")
    for page in manual.rglob("*.html"):
        copy = pages / page.relative_to(manual)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(page, copy)
    wordloom.run("import", str(pages), "--base-url", "https://manual.example/")
    wordloom.run("graph")


def report(wordloom: Wordloom, _data: Path) -> None:
    with LABELS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        labels = {(row["manual"], row["word"], row["synonym"]): row["is_right"] == "yes" for row in rows}
    for package, wanted in MANUALS.items():
        own = wordloom.within(package)
        build(own, package)
        table = own.rows("sql", "SELECT word, synonym, kind FROM synonyms")
        sample = sample_of([(row["word"], row["synonym"]) for row in table])
        right = sum(labels.get((package, *pair), False) for pair in sample)
        abbreviations = sum(row["kind"] == "abbreviation" for row in table)
        print(f"Synonyms in {package}: {len(table):,} rows, of which {abbreviations:,} are abbreviations.")
        print(f"  {right} of {len(sample)} sampled are right (model-labelled)")
        if unlabelled := [" = ".join(pair) for pair in sample if (package, *pair) not in labels]:
            print(f"  These count as wrong until {LABELS.name} has them: {'; '.join(unlabelled)}")
        rules = own.run("export", "--synonyms", "-o", "-").splitlines()
        for word in wanted:
            print("  " + next((rule for rule in rules if rule.startswith(f"{word} =>")), f"No rule for {word}"))
