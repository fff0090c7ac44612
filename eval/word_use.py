"""Counts and lines against brute force, association measures against NLTK's, and planted words against `keyness`."""

import json
import lzma
import math
import random
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from nltk.metrics import BigramAssocMeasures

from eval.wordloom import Wordloom

FILES = ("newswire/reuters.jsonl.xz",)
# Letters and digits, with hyphens inside, and a dot or a comma between digits. A possessive's ending is a word.
WORD = re.compile(r"((?<=[^\W_])'[sS]\b|[^\W_]+(?:(?:-|(?<=\d)[.,](?=\d))[^\W_]+)*)")
# Initials, tags, paths and contractions have rules of their own, which a simple count does not know.
SPECIAL = r"[<&@_\\$#+]|[A-Za-z]\.[A-Za-z]|(^|[^\w.])\.[A-Za-z]|\W/\w|\w'[^sS\W]|'[sS][\w-]|[\w-]{41}|\b(US|WHO|IT)\b"
WORDS_TRIED, WINDOW, WIDTH = 30, 5, 30
RISING, REGIONAL = "quillith", "varnocky"
COUNTRIES = ("Chile", "Japan", "Kenya", "Norway", "Peru")
PLANTED_SHARE = 0.02
HALVINGS = 10


def import_with_plants(wordloom: Wordloom, data: Path) -> None:
    """Deals the stories out to countries and months. One word is mostly Japan's, and one comes ever more often."""
    dice = random.Random(1)
    with lzma.open(data / FILES[0], "rt", encoding="utf-8") as lines:
        stories = [json.loads(line) for line in lines]
    for story in stories:
        month, country = dice.randint(1, 12), dice.choice(COUNTRIES)
        story |= {"date": f"1987-{month:02}-15", "country": country}
        shares = {
            RISING: PLANTED_SHARE * (month / 12) ** 2,
            REGIONAL: PLANTED_SHARE / (1 if country == "Japan" else 10),
        }
        for word in [word for word, share in shares.items() if dice.random() < share]:
            words = story["text"].split(" ")
            words.insert(dice.randrange(len(words)), word)
            story["text"] = " ".join(words)
    wordloom.import_records(stories)
    wordloom.run("extract")


class BruteForce:
    """The documents that a condition selects, as lists of words."""

    def __init__(self, wordloom: Wordloom, condition: str) -> None:
        rows = wordloom.rows("sql", f"SELECT url, text FROM documents WHERE duplicate_of IS NULL AND ({condition})")
        self.texts: dict[str, str] = {row["url"]: row["text"] for row in rows}
        self.paragraphs = [WORD.findall(own) for text in self.texts.values() for own in text.lower().split("\n\n")]
        self.uses = Counter(word for words in self.paragraphs for word in words)
        self.documents = Counter(word for text in self.texts.values() for word in set(WORD.findall(text.lower())))
        # To wordloom, these are one word.
        every = {
            word
            for row in wordloom.rows("sql", "SELECT text FROM documents")
            for word in re.findall(r"\w+(?:[-.]\w+)*", row["text"].lower())
        }
        spellings = Counter(solid(word) for word in every)
        self.with_other_spellings = {word for word in every if spellings[solid(word)] > 1 and re.search("[a-z]", word)}
        self.by_solid = {solid(word): word for word in self.uses}

    def spelling(self, word: str) -> str:
        """wordloom spells a word as the whole corpus does, which may be with a hyphen or with dots."""
        return word if word in self.uses else self.by_solid.get(solid(word.lower()), word)

    def lines(self, word: str) -> Counter[tuple[str, ...]]:
        found = Counter[tuple[str, ...]]()
        for url, text in self.texts.items():
            for match in WORD.finditer(text) if word in text.lower() else ():
                if match[1].lower() == word:
                    left, right = (" ".join(own.split()) for own in (text[: match.start()], text[match.end(1) :]))
                    found[url, fitting(left[::-1])[::-1], match[1], fitting(right)] += 1
        return found

    def nearby(self, word: str) -> Counter[str]:
        places = ((words, place) for words in self.paragraphs for place, own in enumerate(words) if own == word)
        sides = (words[max(place - WINDOW, 0) : place] + words[place + 1 :][:WINDOW] for words, place in places)
        return Counter(other for side in sides for other in side)


def solid(word: str) -> str:
    return re.sub("[-.]", "", word)


def fitting(text: str) -> str:
    space = text.rfind(" ", 0, WIDTH + 1)
    return text if len(text) <= WIDTH else text[: space if space >= WIDTH - 24 else WIDTH]


def has_nltks_measures(row: dict[str, Any], count: int, uses: int, other_uses: int, total: int) -> bool:
    table = (count, (2 * WINDOW * uses, other_uses), total)
    expected = {"log_dice": 14 + math.log2(BigramAssocMeasures.dice(count, (uses, other_uses), total))}
    expected["mi"] = BigramAssocMeasures.pmi(*table)
    # NLTK's table has no room for a word that is in more windows than it has uses.
    expected |= {"log_likelihood": BigramAssocMeasures.likelihood_ratio(*table)} if count <= other_uses else {}
    return row["count"] == count and all(abs(row[name] - value) < 1e-3 for name, value in expected.items())


def check_counts(wordloom: Wordloom) -> dict[str, list[bool]]:
    """Without folding, so that a word is a form."""
    wordloom.run("extract", "--no-folding")
    condition = "NOT regexp_like(text, '{}')".format(SPECIAL.replace("'", "''"))
    truth, scope = BruteForce(wordloom, condition), ("--where", condition, "--all")
    total, listed = truth.uses.total(), wordloom.rows("frequency", *scope)
    print(f"\nWord use: {total:,} words in the {len(truth.texts):,} stories that a simple pattern can cut into words")
    ours = {truth.spelling(row["word"]): (row["uses"], row["documents"]) for row in listed}
    print(
        f"Left out: {len(varied := truth.with_other_spellings):,} words that the corpus has with and without a hyphen"
    )
    checks: dict[str, list[bool]] = {
        "Words with the same uses and documents": [
            ours.get(word) == (truth.uses[word], truth.documents[word])
            for word in (ours.keys() | truth.uses.keys()) - varied
        ],
        "Concordance lines that are the same": [],
        "Collocates with the same count, and NLTK's measures": [],
    }
    _, lines, collocates = checks.values()
    for word, uses in random.Random(1).sample(
        [own for own in truth.uses.most_common(1_000) if own[0].isalpha() and own[0] not in varied], WORDS_TRIED
    ):
        rows = wordloom.rows("concordance", word, "--width", str(WIDTH), *scope)
        found, right = (
            Counter(tuple(row[name] for name in ("url", "left", "match", "right")) for row in rows),
            truth.lines(word),
        )
        lines += [found[line] == right[line] for line in Counter(found | right).elements()]
        met, nearby = (
            {truth.spelling(row["collocate"]): row for row in wordloom.rows("collocates", word, *scope)},
            truth.nearby(word),
        )
        for other in (met.keys() | nearby.keys()) - varied:
            is_in_both = other in met and other in nearby
            collocates.append(
                is_in_both and has_nltks_measures(met[other], nearby[other], uses, truth.uses[other], total)
            )
    return checks


def check_keyness(wordloom: Wordloom) -> None:
    for word, condition in ((RISING, "published >= '1987-07-01'"), (REGIONAL, "country = 'Japan'")):
        found = [row["word"] for row in wordloom.rows("keyness", "--where", condition, "--all")]
        print(
            f"{f'Rank of the word planted where {condition}':60}{found.index(word) + 1 if word in found else '-':>8} of {len(found)}"
        )
    halves = [("keyness", "--all", "--where", f"hash_of(url || '{seed}') & 1 = 0") for seed in range(HALVINGS)]
    print(
        f"{f'Key words between {HALVINGS} pairs of random halves':60}{sum(len(wordloom.rows(*own)) for own in halves):8}"
    )
    rows = [row for own in halves for row in wordloom.rows(*own, "--min-significance", "0")]
    print(f"{'  by log-likelihood alone, at p < 0.0001':60}{sum(row['log_likelihood'] >= 15.13 for row in rows):8}")


def report(wordloom: Wordloom, data: Path) -> None:
    import_with_plants(wordloom, data)
    print()
    check_keyness(wordloom)
    checks = check_counts(wordloom)
    for name, results in checks.items():
        print(f"{name:60}{sum(results):8,} of {len(results):,}")
    if not all(all(results) for results in checks.values()):
        sys.exit("Some counts are not those of brute force")
