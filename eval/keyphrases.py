"""How well `keyphrases` match the keywords that people chose, beside Python's yake."""

import gzip
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import Stemmer
import yake

from eval.wordloom import Wordloom

SETS = {"Inspec": "inspec-train", "SemEval 2017": "semeval2017", "KPCrowd": "kpcrowd"}
FILES = tuple(f"keywords/{name}.jsonl.gz" for name in SETS.values())
STEMMER = Stemmer.Stemmer("english")

Phrases = set[tuple[str, ...]]


def stemmed(phrases: Iterable[str]) -> Phrases:
    return {tuple(STEMMER.stemWords(re.findall(r"\w+", phrase.lower()))) for phrase in phrases}


def f1(found: Sequence[Phrases], chosen: Sequence[Phrases]) -> float:
    hits = sum(len(ours & theirs) for ours, theirs in zip(found, chosen, strict=True))
    return 2 * hits / (sum(map(len, found)) + sum(map(len, chosen)))


def top_ten(wordloom: Wordloom, texts: Sequence[str]) -> list[Phrases]:
    wordloom.import_records({"id": str(place), "text": text} for place, text in enumerate(texts))
    wordloom.run("extract")
    phrases: list[list[str]] = [[] for _ in texts]
    for row in wordloom.rows("sql", "SELECT url, phrase FROM keyphrases WHERE rank <= 10"):
        phrases[int(row["url"])].append(row["phrase"])
    return list(map(stemmed, phrases))


def report(wordloom: Wordloom, data: Path) -> None:
    print("Keyphrases: F1 of the top ten. The weights were chosen on the even texts.")
    print(f"{'':16}{'all':>8}{'odd':>8}{'yake, all':>11}")
    peer = yake.KeywordExtractor(lan="en", n=3, top=10)
    for (title, name), file in zip(SETS.items(), FILES, strict=True):
        with gzip.open(data / file, "rt", encoding="utf-8") as lines:
            records = [json.loads(line) for line in lines]
        texts, chosen = [record["text"] for record in records], [stemmed(record["keywords"]) for record in records]
        ours = top_ten(wordloom.within(name), texts)
        theirs = [stemmed(phrase for phrase, _ in peer.extract_keywords(text)) for text in texts]
        print(f"{title:16}{f1(ours, chosen):8.3f}{f1(ours[1::2], chosen[1::2]):8.3f}{f1(theirs, chosen):11.3f}")
