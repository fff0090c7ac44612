"""The test collections for search, their measure, and two peers: BM25, and BM25 with RM3's feedback."""

import csv
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from eval.wordloom import Wordloom

# The settings were chosen on the first three.
NAMES = ("cranfield", "npl", "scifact", "cisi", "nfcorpus")
FILES = tuple(
    f"retrieval/{name}/{file}" for name in NAMES for file in ("corpus.jsonl.gz", "queries.jsonl.gz", "qrels.tsv.gz")
)
DEPTH = 10
STEMMER = Stemmer.Stemmer("english")

Run = Mapping[str, Sequence[str]]


class Collection:
    def __init__(self, data: Path, name: str) -> None:
        def lines(file: str) -> list[str]:
            with gzip.open(data / "retrieval" / name / file, "rt", encoding="utf-8") as text:
                return list(text)

        self.name = name
        self.query_file = data / "retrieval" / name / "queries.jsonl.gz"
        self.documents: list[dict[str, str]] = [json.loads(line) for line in lines("corpus.jsonl.gz")]
        self.relevant: dict[str, set[str]] = defaultdict(set)
        for query, document, _ in list(csv.reader(lines("qrels.tsv.gz"), delimiter="\t"))[1:]:
            self.relevant[query].add(document)
        asked = map(json.loads, lines("queries.jsonl.gz"))
        self.queries: dict[str, str] = {own["_id"]: own["text"] for own in asked if own["_id"] in self.relevant}

    def ndcg(self, run: Run) -> float:
        """At 10, with every relevant document worth the same."""
        discounts = [1 / math.log2(rank + 1) for rank in range(1, DEPTH + 1)]
        return fmean(
            sum(discount for discount, own in zip(discounts, run.get(query, ()), strict=False) if own in wanted)
            / sum(discounts[: len(wanted)])
            for query, wanted in self.relevant.items()
        )

    def stored(self, wordloom: Wordloom) -> Wordloom:
        own = wordloom.within(self.name)
        own.import_records({"id": one["_id"], "title": one["title"], "text": one["text"]} for one in self.documents)
        own.run("graph")
        return own

    def searched(self, wordloom: Wordloom, *flags: str) -> float:
        run = defaultdict(list)
        for row in wordloom.rows("search", "--queries", str(self.query_file), *flags):
            run[row["query"]].append(row["url"])
        return self.ndcg(run)


class Bm25:
    """With k1 1.2 and b 0.75, over Snowball's stems."""

    def __init__(self, collection: Collection, stop_words: frozenset[str]) -> None:
        self.stop_words = stop_words
        self.bags = {own["_id"]: self.terms(f"{own['title']} {own['text']}") for own in collection.documents}
        self.postings: dict[str, dict[str, float]] = defaultdict(dict)
        usual = fmean(bag.total() for bag in self.bags.values())
        for name, bag in self.bags.items():
            half = 1.2 * (0.25 + 0.75 * bag.total() / usual)
            for term, uses in bag.items():
                self.postings[term][name] = 2.2 * uses / (uses + half)

    def terms(self, text: str) -> Counter[str]:
        return Counter(
            STEMMER.stemWords([own for own in re.findall(r"\w+", text.lower()) if own not in self.stop_words])
        )

    def best(self, weights: Mapping[str, float]) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            holders = self.postings.get(term, {})
            idf = math.log((len(self.bags) + 1) / (len(holders) + 0.5))
            for name, share in holders.items():
                scores[name] += weight * idf * share
        return highest(scores)

    def with_rm3(self, query: Counter[str]) -> dict[str, float]:
        """Ten terms of the best ten documents get half of the weight. One that a tenth of all documents have is not among them."""
        likely: dict[str, float] = defaultdict(float)
        for name, score in self.best(query).items():
            for term, uses in self.bags[name].items():
                if len(self.postings[term]) <= len(self.bags) / 10:
                    likely[term] += score * uses / self.bags[name].total()
        added, weights = highest(likely), defaultdict[str, float](float, query)
        for term, chance in added.items():
            weights[term] += query.total() * chance / sum(added.values())
        return self.best(weights)


def highest(scores: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(scores.items(), key=lambda own: -own[1])[:DEPTH])


def peers(collection: Collection) -> tuple[float, float]:
    """The nDCG of BM25, and of RM3."""
    index = Bm25(collection, frozenset(ENGLISH_STOP_WORDS))
    asked = {name: index.terms(text) for name, text in collection.queries.items()}
    return (
        collection.ndcg({name: list(index.best(query)) for name, query in asked.items()}),
        collection.ndcg({name: list(index.with_rm3(query)) for name, query in asked.items()}),
    )


def show(columns: Sequence[str], rows: Mapping[str, Sequence[float]]) -> None:
    """With the mean change of each column against the first."""
    print(f"{'':12}{''.join(f'{name:>16}' for name in columns)}")
    for name, row in rows.items():
        print(f"{name:12}{''.join(f'{own:16.3f}' for own in row)}")
    changes = (fmean(row[place] / row[0] - 1 for row in rows.values()) for place in range(1, len(columns)))
    print(f"{'mean change':28}{''.join(f'{own:+16.1%}' for own in changes)}", flush=True)
