"""How well related words agree with people, beside word2vec trained on the same text."""

import os
import re
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gensim.models import Word2Vec

from eval import wikispeedia
from eval.wordloom import Wordloom

MEN, USF, FREQUENT = "relatedness/men.tsv", "relatedness/usf.tsv", "relatedness/frequent-words.txt"
FILES = (wikispeedia.FOLDER, MEN, USF)
WORD = re.compile(r"[^\W\d_]+")
FEWEST_USES, FEWEST_USES_WITH_PLURAL = 20, 100
INGREDIENTS = ["passages", "similarity", "pages", "links", "headings", "hub-damping", "repeat-damping"]


def stem(word: str) -> str:
    """Answers are compared without a regular plural's ending."""
    return re.sub(r"(?<=..[^s])s$", "", re.sub(r"ies$", "y", word.lower()))


def frequent_words(data: Path) -> set[str]:
    """The words that the articles use often enough to be asked about. A list in the data takes their place."""
    if (data / FREQUENT).is_file():
        return set((data / FREQUENT).read_text().split())
    uses = Counter(word for article in wikispeedia.read(data) for word in WORD.findall(article.text.lower()))
    with_plural: Counter[str] = Counter()
    for word, count in uses.items():
        with_plural[stem(word)] += count
    return {
        word
        for word, count in uses.items()
        if word.isascii() and count >= FEWEST_USES and with_plural[stem(word)] >= FEWEST_USES_WITH_PLURAL
    }


def midranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    last = {value: place for place, value in enumerate(ordered)}
    first = {value: place for place, value in reversed(list(enumerate(ordered)))}
    return [(first[value] + last[value]) / 2 for value in values]


@dataclass
class Judgements:
    """People's ratings of pairs and their answers to cues, for the words that the corpus uses often."""

    pairs: list[tuple[str, str]]
    ratings: list[float]
    answers: dict[str, set[str]]

    @classmethod
    def load(cls, data: Path) -> "Judgements":
        frequent = frequent_words(data)
        men, usf = ([row.split("\t") for row in (data / name).read_text().splitlines()[1:]] for name in (MEN, USF))
        judged = cls([], [], {})
        for first, second, rating in ([cell.lower() for cell in row] for row in men):
            if first in frequent and second in frequent and stem(first) != stem(second):
                judged.pairs.append((first, second))
                judged.ratings.append(float(rating))
        for cue, answer, *_ in usf:
            if cue in frequent and stem(cue) != stem(answer):
                judged.answers.setdefault(cue, set()).add(stem(answer))
        return judged

    def print_row(self, method: str, scores: list[float], nearest: dict[str, list[str]], cpu: float) -> None:
        spearman = statistics.correlation(midranks(self.ratings), midranks(scores))
        hits = sum(len(right.intersection(map(stem, nearest.get(cue, [])))) for cue, right in self.answers.items())
        print(f"{method:34}{spearman:7.3f}{hits / len(self.answers) / 10:7.3f}{cpu:9.0f}", flush=True)


def import_articles(wordloom: Wordloom, data: Path) -> float:
    """Returns the CPU seconds of `extract`."""
    articles = wikispeedia.read(data)
    wordloom.import_records({"id": a.name, "title": a.title, "text": a.text, "links": a.links} for a in articles)
    return wordloom.cpu_seconds("extract")


def measure_graph(wordloom: Wordloom, judged: Judgements, method: str, *flags: str) -> float:
    cpu = wordloom.cpu_seconds("graph", *flags)
    scored = wordloom.rows("relate", "-", stdin="".join(f"{a},{b}\n" for a, b in judged.pairs))
    nearest: dict[str, list[str]] = {}
    for row in wordloom.rows("related", "--words", "-", stdin="\n".join(judged.answers)):
        nearest.setdefault(row["word"], []).append(row["related"])
    judged.print_row(method, [row["score"] for row in scored], nearest, cpu)
    return cpu


def measure_word2vec(wordloom: Wordloom, judged: Judgements) -> float:
    documents = wordloom.rows("sql", "SELECT text FROM documents WHERE duplicate_of IS NULL ORDER BY url")
    paragraphs = (paragraph for row in documents for paragraph in row["text"].split("\n\n"))
    sentences = [[stem(word) for word in WORD.findall(paragraph)] for paragraph in paragraphs]
    started = time.process_time()
    vectors = Word2Vec(sentences, sg=1, vector_size=100, window=10, epochs=5, workers=os.cpu_count(), seed=1).wv
    cpu = time.process_time() - started

    stems = [(stem(a), stem(b)) for a, b in judged.pairs]
    scores = [float(vectors.similarity(a, b)) if a in vectors and b in vectors else 0.0 for a, b in stems]
    known = (cue for cue in judged.answers if stem(cue) in vectors)
    nearest = {cue: [word for word, _ in vectors.most_similar(stem(cue), topn=10)] for cue in known}
    judged.print_row("word2vec (gensim)", scores, nearest, cpu)
    return cpu


def slowest_lookup(wordloom: Wordloom, words: Sequence[str]) -> float:
    """Each lookup is a new process."""
    times = []
    for word in words:
        started = time.perf_counter()
        wordloom.run("related", word)
        times.append(time.perf_counter() - started)
    return max(times)


def report(wordloom: Wordloom, data: Path, with_ingredients: bool, against: Path | None) -> None:
    judged = Judgements.load(data)
    extracting = import_articles(wordloom, data)
    print(f"Related words: {len(judged.pairs):,} pairs of MEN, {len(judged.answers):,} cues of USF")
    print(f"{'':34}{'MEN':>7}{'USF':>7}{'CPU (s)':>9}")
    ours = measure_graph(wordloom, judged, "wordloom")
    lookup = slowest_lookup(wordloom, ["football", "music", "water"])
    theirs = measure_word2vec(wordloom, judged)
    if with_ingredients:
        for ingredient in INGREDIENTS:
            measure_graph(wordloom, judged, f"--without {ingredient}", "--without", ingredient)
        measure_graph(wordloom, judged, "--counts-only", "--counts-only")
    print(f"`graph` took {ours / theirs:.2f} of word2vec's CPU time. `related WORD` took {lookup:.2f} s at most.")
    print(f"`extract` took {extracting:.0f} CPU seconds.")
    if against:
        other = import_articles(Wordloom(against, wordloom.within("other").scratch), data)
        print(f"That is {extracting / other:.2f} of the {other:.0f} that {against.name} took.")
