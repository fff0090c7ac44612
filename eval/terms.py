"""Whether the terms of PostgreSQL's manual become nodes, and whether its phrase nodes are terms."""

import csv
import hashlib
import html
import re
import shutil
import sys
from pathlib import Path

from eval.wordloom import Wordloom

FILES = ()
MANUAL = Path("/usr/share/doc/postgresql-doc-15/html")
LABELS = Path(__file__).with_name("postgresql_terms.tsv")
# They would give the answers away.
LEFT_OUT = ("glossary.html", "bookindex.html")
FEWEST_USES, SAMPLE = 10, 100


def plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).lower().split())


def glossary_phrases(pages: Path) -> list[str]:
    """Those that the pages use often, in the singular or the plural."""
    entries = re.findall(r"<dt[^>]*>(.*?)</dt>", (MANUAL / LEFT_OUT[0]).read_text(encoding="utf-8"), re.DOTALL)
    phrases = {term for entry in entries if " " in (term := plain(entry).split("(")[0].strip())}
    text = " ".join(plain(page.read_text(encoding="utf-8")) for page in pages.glob("*.html"))
    return sorted(own for own in phrases if len(re.findall(rf"\b{re.escape(own)}(?:e?s)?\b", text)) >= FEWEST_USES)


def report(wordloom: Wordloom, _data: Path) -> None:
    if not MANUAL.is_dir():
        sys.exit("The terms need PostgreSQL's manual: apt-get install postgresql-doc-15")
    pages = wordloom.scratch / "manual"
    shutil.copytree(MANUAL, pages, ignore=shutil.ignore_patterns(*LEFT_OUT, "*.css", "*.svg"))
    wordloom.run("import", str(pages), "--base-url", "https://manual.example/")
    wordloom.run("graph")
    wanted = glossary_phrases(pages)
    found = {row["word"] for row in wordloom.rows("related", "-n", "1", "--words", "-", stdin="\n".join(wanted))}
    print(f"Terms: {len(found)} of the glossary's {len(wanted)} common phrases are nodes.")
    print(f"  Not so: {', '.join(own for own in wanted if own not in found)}")

    words = [row["word"] for row in wordloom.rows("sql", "SELECT word FROM words")]
    phrases = [word for word in words if " " in word]
    print(f"  {len(phrases):,} of the {len(words):,} nodes are phrases: {len(phrases) / len(words):.0%}")
    # By a hash, so that most of the sample stays when the nodes change a little.
    sample = sorted(phrases, key=lambda phrase: hashlib.sha256(phrase.encode()).digest())[:SAMPLE]
    with LABELS.open(encoding="utf-8") as file:
        labels = {row["phrase"]: row["is_term"] == "yes" for row in csv.DictReader(file, delimiter="\t")}
    print(
        f"  {sum(labels.get(phrase, False) for phrase in sample)} of {len(sample)} sampled are terms (model-labelled)"
    )
    if unlabelled := [phrase for phrase in sample if phrase not in labels]:
        print(f"  These count as none until {LABELS.name} has them: {', '.join(unlabelled)}")
