"""Accuracy with many labels, a few and none, beside scikit-learn's linear SVM."""

import gzip
import json
import lzma
import random
import statistics
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from eval.wordloom import Wordloom

FILES = TRAIN, TEST, ARTICLES = ("topics/train.jsonl.gz", "topics/test.jsonl.gz", "wikispeedia/articles.jsonl.xz")
DRAWS, FEW = 20, 5
WEIGHTINGS = ("uniform", "appearance", "position", "bm25", "appearance,position", "appearance,position,bm25")
DESCRIPTIONS = """
business: companies, markets, trade and the economy
entertainment: film, music, television, books and celebrities
politics: government, parties, elections and policy
sport: matches, athletes, teams and tournaments
tech: computers, the internet, gadgets and software
"""

Texts = list[dict[str, str]]


def bbc(data: Path) -> tuple[Texts, Texts]:
    train, test = (
        [json.loads(line) for line in gzip.decompress((data / name).read_bytes()).splitlines()]
        for name in (TRAIN, TEST)
    )
    return train, test


def wikispeedia(data: Path) -> tuple[Texts, Texts]:
    """The articles with one top-level subject, split 80 to 20."""
    texts = []
    for article in map(json.loads, lzma.decompress((data / ARTICLES).read_bytes()).splitlines()):
        if len(subjects := {subject.split(".")[0] for subject in article["subjects"]}) == 1:
            title, text = article["name"].replace("_", " "), "\n\n".join(article["paragraphs"])
            texts.append({"title": title, "text": text, "label": subjects.pop()})
    random.Random(1).shuffle(texts)
    return texts[: len(texts) * 4 // 5], texts[len(texts) * 4 // 5 :]


def whole(texts: Texts) -> list[str]:
    return [f"{own['title']}\n\n{own['text']}" for own in texts]


def peer(train: Texts) -> Pipeline:
    svm = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=1))
    return svm.fit(whole(train), [own["label"] for own in train])


def peer_accuracy(train: Texts, test: Texts) -> float:
    return float(peer(train).score(whole(test), [own["label"] for own in test]))


def lines(texts: Texts) -> str:
    return "".join(json.dumps(own) + "\n" for own in texts)


def accuracies(wordloom: Wordloom, name: str, trainings: list[tuple[str, list[str]]], test: Texts) -> list[float]:
    """Trains a model on each file's text with its flags, in a store of their own, and tries them all."""
    own = Wordloom(wordloom.binary, wordloom.scratch / name)
    for text, flags in trainings:
        own.run("classify", "train", "-", *flags, stdin=text)
    versions = ",".join(str(version + 1) for version in range(len(trainings)))
    rows = own.rows("classify", "eval", "-", "--model", versions, stdin=lines(test))
    return [row["accuracy"] for row in rows if row["label"] == "(all)"]


def report(wordloom: Wordloom, data: Path) -> None:
    sets = {"BBC": bbc(data), "Wikispeedia": wikispeedia(data)}
    flags = [[], *(["--weighting", weighting] for weighting in WEIGHTINGS)]
    columns = [
        [*accuracies(wordloom, name, [(lines(train), own) for own in flags], test), peer_accuracy(train, test)]
        for name, (train, test) in sets.items()
    ]
    print(f"\n{'Accuracy, trained':40}" + "".join(f"{f'{name}, {len(test)}':>18}" for name, (_, test) in sets.items()))
    for name, *row in zip(["wordloom", *(f"  {own}" for own in WEIGHTINGS), "linear SVM"], *columns, strict=True):
        print(f"{name:40}" + "".join(f"{accuracy:18.3f}" for accuracy in row))

    train, test = sets["BBC"]
    labels = sorted({own["label"] for own in train})
    classes = [[own for own in train if own["label"] == label] for label in labels]
    draws = [[own for texts in classes for own in dice.sample(texts, FEW)] for dice in map(random.Random, range(DRAWS))]
    files = ["\n".join(labels), DESCRIPTIONS, *map(lines, draws)]
    names, described, *few = accuracies(wordloom, "few", [(text, []) for text in files], test)
    print(f"\n{'Accuracy on BBC, with few labels':40}{'wordloom':>18}{'linear SVM':>18}")
    print(f"{'names alone':40}{names:18.3f}\n{'names and descriptions':40}{described:18.3f}")
    theirs = statistics.mean(peer_accuracy(draw, test) for draw in draws)
    print(f"{f'{FEW} examples a class, {DRAWS} draws':40}{statistics.mean(few):18.3f}{theirs:18.3f}")
