"""How well forms fold into words, by the lemmas of two treebanks, beside Snowball's stems."""

import gzip
import json
import lzma
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import Stemmer

from eval.wordloom import Wordloom

KLEXIKON = "lemmas/klexikon.jsonl.xz"
FILES = ("lemmas/de.jsonl.gz", "lemmas/ru.jsonl.gz", KLEXIKON)
DICTIONARIES = {"de": Path("/usr/share/hunspell/de_DE.dic"), "ru": Path("/usr/share/hunspell/ru_RU.dic")}
APART = [("reis", "reise"), ("leben", "leber"), ("küche", "kuchen"), ("bär", "bar")]


def true_lemmas(records: Iterable[dict[str, Any]]) -> dict[str, str]:
    """Each form in lower case, with its commonest lemma."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, lemma in (pair for record in records for pair in record["lemmas"] if pair[0].isalpha()):
        counts[form.lower()][lemma.lower()] += 1
    return {form: max(lemmas, key=lemmas.__getitem__) for form, lemmas in counts.items()}


def figures(words: Mapping[str, str], lemmas: Mapping[str, str]) -> str:
    """B-cubed precision and recall, and the share of forms whose word is spelt as their lemma."""
    cells = Counter((words.get(form, form), lemma) for form, lemma in lemmas.items())
    in_word, in_lemma = Counter(words.get(form, form) for form in lemmas), Counter(lemmas.values())
    precision = sum(size * size / in_word[word] for (word, _), size in cells.items())
    recall = sum(size * size / in_lemma[lemma] for (_, lemma), size in cells.items())
    labels = sum(size for (word, lemma), size in cells.items() if word == lemma)
    return "".join(f"{total / len(lemmas):10.3f}" for total in (precision, recall, labels))


def spellings(wordloom: Wordloom, *flags: str) -> dict[str, str]:
    wordloom.run("graph", *flags)
    return {row["spelling"]: row["word"] for row in wordloom.rows("sql", "SELECT * FROM spellings")}


def flags_for(language: str) -> dict[str, list[str]]:
    return {"no dictionary": [], "Hunspell": ["--dictionary", f"{language}={DICTIONARIES[language]}"]}


def report(wordloom: Wordloom, data: Path) -> None:
    if not all(path.is_file() for path in DICTIONARIES.values()):
        sys.exit("The lemmas need Debian's dictionaries: apt-get install hunspell-de-de hunspell-ru")
    print("Lemmas. The rules were checked on the even texts.")
    print(f"{'':22}{'precision':>10}{'recall':>10}{'labels':>10}   the same for the odd texts")
    for language, name in [("de", "german"), ("ru", "russian")]:
        with gzip.open(data / f"lemmas/{language}.jsonl.gz", "rt", encoding="utf-8") as lines:
            records = [json.loads(line) for line in lines]
        store, lemmas, odd = wordloom.within(language), true_lemmas(records), true_lemmas(records[1::2])
        store.import_records({"id": place, "language": language, "text": r["text"]} for place, r in enumerate(records))
        methods = {own: spellings(store, "--min-pages", "1", *flags) for own, flags in flags_for(language).items()}
        methods["Snowball"] = dict(zip(lemmas, Stemmer.Stemmer(name).stemWords(list(lemmas)), strict=True))
        for method, words in methods.items():
            print(f"{language}, {method:18}{figures(words, lemmas)}{figures(words, odd)}")

    with lzma.open(data / KLEXIKON, "rt", encoding="utf-8") as lines:
        wordloom.import_records(map(json.loads, lines))
    for method, flags in flags_for("de").items():
        words = spellings(wordloom, *flags)
        pairs = ", ".join(f"{one} and {other} are {words.get(one)} and {words.get(other)}" for one, other in APART)
        print(f"Klexikon, {method}: {pairs}; menschen is {words.get('menschen')}")
