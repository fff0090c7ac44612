"""How much of the main text of every kind of page is extracted, beside trafilatura."""

import json
import lzma
import re
import statistics
from collections import Counter, defaultdict
from pathlib import Path

import trafilatura

from eval.wordloom import Wordloom

FILES = (PAGES := "web-pages/pages.jsonl.xz",)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def f1(found: str, truth: str) -> float:
    own, true = Counter(words(found)), Counter(words(truth))
    return 2 * (own & true).total() / max(1, own.total() + true.total())


def halves(data: Path) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """The pages that the model learns from, and those that are held out. No site has two pages."""
    with lzma.open(data / PAGES, "rt", encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]
    return pages[::2], pages[1::2]


def report(wordloom: Wordloom, data: Path) -> None:
    pages = halves(data)[1]
    wordloom.import_records({"url": page["url"], "html": page["html"], "place": at} for at, page in enumerate(pages))
    wordloom.run("extract")
    rows = wordloom.rows("sql", "SELECT fields['place'] AS place, text FROM documents")
    ours = {int(row["place"]): row["text"] for row in rows}
    scores: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for place, page in enumerate(pages):
        truth = page["main_content"] or ""
        pair = f1(ours.get(place, ""), truth), f1(trafilatura.extract(page["html"]) or "", truth)
        for kind in ("all", page["kind"]):
            scores[kind].append(pair)
    print(f"\nWeb pages that were held out, of which {len(pages) - len(ours)} give no document")
    print(f"{'F1':16}{'pages':>6}{'wordloom':>10}{'trafilatura':>13}")
    for kind, pairs in sorted(scores.items()):
        own, theirs = map(statistics.mean, zip(*pairs, strict=True))
        print(f"{kind:16}{len(pairs):6}{own:10.3f}{theirs:13.3f}")
