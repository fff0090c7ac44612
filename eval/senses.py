"""Whether the senses of homonyms are those that people tell apart, and whether common words keep to one."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import comb
from pathlib import Path
from statistics import fmean

import Stemmer

from eval import wikispeedia
from eval.wordloom import Wordloom

COARSE_WSD = "senses/coarsewsd.jsonl.gz"
FILES = (COARSE_WSD, wikispeedia.FOLDER)
STEMMER = Stemmer.Stemmer("english")
COMMONEST = """
    SELECT count(*) AS words, count(*) FILTER (WHERE senses = 1) AS with_one
    FROM (SELECT word FROM words ORDER BY pages DESC, word LIMIT 1000) commonest
    LEFT JOIN (SELECT word, max(sense) AS senses FROM senses GROUP BY word) USING (word)
"""

Phrase = tuple[str, ...]


def phrase(text: str) -> Phrase:
    return tuple(STEMMER.stemWords(re.findall(r"[a-z0-9]+", text.lower())))


def sense_of(text: str, senses: Sequence[set[Phrase]]) -> int:
    """The one with most neighbours in the text, and of several the first."""
    stems, lengths = phrase(text), {len(neighbour) for sense in senses for neighbour in sense}
    present = {stems[start : start + length] for length in lengths for start in range(len(stems))}
    votes = [len(sense & present) for sense in senses]
    return votes.index(max(votes))


def adjusted_rand_index(labels: Sequence[tuple[str, int]]) -> float:
    def pairs(groups: Iterable[object]) -> int:
        return sum(comb(size, 2) for size in Counter(groups).values())

    true, found = pairs(label[0] for label in labels), pairs(label[1] for label in labels)
    by_chance = true * found / comb(len(labels), 2)
    return (pairs(labels) - by_chance) / ((true + found) / 2 - by_chance)


def senses_of(wordloom: Wordloom, word: str) -> list[set[Phrase]]:
    senses: defaultdict[int, set[Phrase]] = defaultdict(set)
    for row in wordloom.rows("related", word, "--senses", "-n", "50"):
        senses[row["sense"]].add(phrase(row["related"]))
    return list(senses.values())


def report(wordloom: Wordloom, data: Path) -> None:
    with gzip.open(data / COARSE_WSD, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    wordloom.import_records({"id": f"doc:{place}", "text": record["text"]} for place, record in enumerate(records))
    wordloom.run("graph")
    print(f"Senses: {len(records):,} sentences of CoarseWSD-20")
    print(f"{'':10}{'true':>7}{'found':>7}{'ARI':>7}")
    scores = []
    for word in sorted({record["word"] for record in records}):
        senses = senses_of(wordloom, word)
        labels = [(own["sense"], sense_of(own["text"], senses)) for own in records if own["word"] == word]
        scores.append(adjusted_rand_index(labels))
        print(f"{word:10}{len(dict(labels)):7}{len(senses):7}{scores[-1]:7.3f}")
    chosen_on, others = fmean(scores[::2]), fmean(scores[1::2])
    print(f"ARI {fmean(scores):.3f}: {chosen_on:.3f} on every other word from the first, which chose the constants,")
    print(f"and {others:.3f} on the rest. One sense for every word gives 0.", flush=True)

    store = wordloom.within("wikispeedia")
    articles = wikispeedia.read(data)
    store.import_records({"id": a.name, "title": a.title, "text": a.text, "links": a.links} for a in articles)
    store.run("graph")
    (counts,) = store.rows("sql", COMMONEST)
    print(f"Of Wikispeedia's {counts['words']:,} commonest words, {counts['with_one']:,} have one sense.")
