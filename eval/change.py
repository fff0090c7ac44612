"""Whether `diff` finds planted relations and nothing else, beside the same test on the edges' passage counts."""

import json
import math
import random
import time
from pathlib import Path

from eval import wikispeedia
from eval.relatedness import frequent_words
from eval.wordloom import Wordloom

FILES = (wikispeedia.FOLDER,)
MONTHS = ("2026-01", "2026-02")
PLANTED_DOCUMENTS = (10, 15, 20, 30, 60)
HALVINGS = 3
Pair = tuple[str, str]


def import_with_plants(wordloom: Wordloom, data: Path) -> dict[Pair, int]:
    """Deals the articles out to two months, and puts two random words into one paragraph of some of the second's."""
    dice = random.Random(1)
    articles = [article for article in wikispeedia.read(data) if article.paragraphs]
    months = [dice.choice(MONTHS) for _ in articles]
    later = [article for article, month in zip(articles, months, strict=True) if month == MONTHS[1]]
    names = {article.name.lower() for article in articles}
    nouns = sorted(names & frequent_words(data))
    planted = {}
    for documents in PLANTED_DOCUMENTS:
        first, second = sorted(dice.sample(nouns, 2))
        planted[first, second] = documents
        for article in dice.sample(later, documents):
            place = dice.randrange(len(article.paragraphs))
            article.paragraphs[place] = f"The {first} and {second} of {article.paragraphs[place]}"
    with (wordloom.scratch / "articles.jsonl").open("w") as output:
        for article, month in zip(articles, months, strict=True):
            record = {"id": article.name, "text": article.text, "published": f"{month}-15"}
            print(json.dumps(record), file=output)
    wordloom.run("import", output.name)
    return planted


def listed(wordloom: Wordloom, old: str, new: str, *flags: str) -> tuple[list[Pair], float]:
    started = time.perf_counter()
    rows = wordloom.rows("diff", old, new, "-n", "1000000", "--per-theme", "1000000", *flags)
    return [(row["source"], row["target"]) for row in rows], time.perf_counter() - started


def by_passage_counts(wordloom: Wordloom, old: str, new: str) -> list[Pair]:
    """The obvious way: a G-test of each edge's `passage_count`, with Bonferroni's bound."""
    query = "SELECT source, target, passage_count FROM edges WHERE passage_count >= 3"
    before, after = (
        {
            (row["source"], row["target"]): row["passage_count"]
            for row in wordloom.rows("sql", query, "--snapshot", name)
        }
        for name in (old, new)
    )
    share = sum(after.values()) / (sum(before.values()) + sum(after.values()))

    def significance(pair: Pair) -> float:
        counts = [(before.get(pair, 0), 1 - share), (after.get(pair, 0), share)]
        total = counts[0][0] + counts[1][0]
        return 2.0 * sum(float(count) * math.log(count / (total * own)) for count, own in counts if count)

    scores = {pair: significance(pair) for pair in before.keys() | after.keys()}
    return sorted(
        (pair for pair in scores if scores[pair] >= 2 * math.log(len(scores))), key=lambda pair: -scores[pair]
    )


def report(wordloom: Wordloom, data: Path) -> None:
    planted = import_with_plants(wordloom, data)
    wordloom.run("graph", "--per", "month")
    (ours, seconds), theirs = listed(wordloom, *MONTHS), by_passage_counts(wordloom, *MONTHS)
    rankings = (ours, theirs, listed(wordloom, *MONTHS, "--min-significance", "10")[0])
    print(f"\n{'Change between two months':52}{'diff':>8}{'passage counts':>16}{'diff from G = 10':>18}")
    for pair, documents in planted.items():
        query = "SELECT word FROM spellings WHERE spelling IN ('{}', '{}') ORDER BY word".format(*pair)
        spelt = tuple(row["word"] for row in wordloom.rows("sql", query, "--snapshot", MONTHS[1]))
        ranks = [next((str(rank) for rank, own in enumerate(found, 1) if own == spelt), "-") for found in rankings]
        print(
            f"{f'Rank of {pair[0]} and {pair[1]}, planted in {documents}':52}{ranks[0]:>8}{ranks[1]:>16}{ranks[2]:>18}"
        )
    print(f"{'All changes listed':52}{len(ours):8,}{len(theirs):16,}")
    for seed in range(HALVINGS):
        for half in (0, 1):
            condition = f"hash_of(url || '{seed}') & 1 = {half}"
            wordloom.run("graph", "--name", f"half-{half}", "--where", condition)
        ours, theirs = listed(wordloom, "half-0", "half-1")[0], by_passage_counts(wordloom, "half-0", "half-1")
        print(f"{f'Changes between random halves, draw {seed + 1}':52}{len(ours):8,}{len(theirs):16,}", flush=True)
    print(f"`diff` took {seconds:.1f} s.")
