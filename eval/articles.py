"""How much of an article's text is extracted, and how fast, beside trafilatura."""

import gzip
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path

import trafilatura

from eval.wordloom import Wordloom

FILES = TRUTH, PAGES = ("articles/ground-truth.json", "articles/html")
ROUNDS = 5
TURNS = 5
READING = "SELECT sum(length(read_page(url, headers, body)['text'])) FROM pages"


def windows(text: str) -> Counter[tuple[str, ...]]:
    tokens = re.findall(r"\w+", text)
    return Counter(tuple(tokens[start : start + 4]) for start in range(max(1, len(tokens) - 3)) if tokens)


def scores(found: dict[str, str], truth: dict[str, str]) -> tuple[float, float, float]:
    """Precision, recall and F1, over windows of four tokens."""
    precisions, recalls = [], []
    for name, text in truth.items():
        own, true = windows(found.get(name) or ""), windows(text)
        shared = (own & true).total()
        precisions += [shared / own.total()] if own else []
        recalls.append(shared / true.total() if true else 1.0)
    precision, recall = statistics.mean(precisions), statistics.mean(recalls)
    return precision, recall, statistics.harmonic_mean([precision, recall])


def report(wordloom: Wordloom, data: Path) -> None:
    truth = json.loads((data / TRUTH).read_text())
    pages = {own["url"]: read_page(data / PAGES, name) for name, own in truth.items()}
    bodies = {own["url"]: own["articleBody"] for own in truth.values()}
    records = "".join(json.dumps({"url": url, "html": html}) + "\n" for url, html in pages.items())
    wordloom.run("import", "/dev/stdin", stdin=records)
    wordloom.run("news", "build")
    keys = {row["url"]: row["key"] for row in wordloom.rows("sql", "SELECT url, url_key(url) AS key FROM pages")}
    texts = {keys[row["url"]]: row["text"] for row in wordloom.rows("sql", "SELECT url, text FROM articles")}
    asked = "SELECT column1 AS url, url_key(column1) AS key FROM (VALUES {})".format(
        ", ".join(f"('{url}')" for url in pages)
    )
    ours = {row["url"]: texts.get(row["key"], "") for row in wordloom.rows("sql", "-", stdin=asked)}
    reader = with_copies(Wordloom(wordloom.binary, wordloom.scratch / "speed"), list(pages.values()))

    # They take turns, since a shared machine's speed drifts.
    turns = []
    for _ in range(TURNS):
        started = time.process_time()
        theirs = {url: trafilatura.extract(html, include_comments=False) or "" for url, html in pages.items()}
        turns.append((time.process_time() - started, reader.cpu_seconds("sql", READING) / ROUNDS))
    their_seconds, our_seconds = map(statistics.median, zip(*turns, strict=True))
    print(f"\n{f'Text of {len(pages)} articles':34}{'precision':>10}{'recall':>8}{'F1':>7}{'pages per CPU-second':>22}")
    for name, found, seconds in (("wordloom", ours, our_seconds), ("trafilatura", theirs, their_seconds)):
        precision, recall, f1 = scores(found, bodies)
        print(f"{name:34}{precision:10.3f}{recall:8.3f}{f1:7.3f}{len(pages) / seconds:22.0f}")


def with_copies(wordloom: Wordloom, pages: list[str]) -> Wordloom:
    """One process reads each page several times, since the peer's start is not timed."""
    folder = wordloom.scratch / "pages"
    folder.mkdir(parents=True)
    for number, html in enumerate(pages * ROUNDS):
        (folder / f"{number}.html").write_text(html, encoding="utf-8-sig")
    wordloom.run("import", str(folder), "--base-url", "https://example.test/")
    return wordloom


def read_page(folder: Path, name: str) -> str:
    return gzip.decompress((folder / f"{name}.html.gz").read_bytes()).decode()
