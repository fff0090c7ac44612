"""Accuracy with many labels, a few and none, beside scikit-learn's linear SVM."""

import json
import random
import statistics
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from eval import bbc, wikispeedia
from eval.bbc import Texts
from eval.wordloom import Wordloom

FILES = (bbc.ARCHIVE, wikispeedia.FOLDER)
DRAWS, FEW = 20, 5
WEIGHTINGS = ("uniform", "appearance", "position", "bm25", "appearance,position", "appearance,position,bm25")
DESCRIPTIONS = """
business: companies, markets, trade and the economy
entertainment: film, music, television, books and celebrities
politics: government, parties, elections and policy
sport: matches, athletes, teams and tournaments
tech: computers, the internet, gadgets and software
"""


def by_subject(data: Path) -> tuple[Texts, Texts]:
    """Wikispeedia's articles with one top-level subject, to train on and to test on."""
    texts = []
    for article in wikispeedia.read(data):
        if len(subjects := {subject.split(".")[0] for subject in article.subjects}) == 1:
            texts.append({"title": article.title, "text": article.text, "label": subjects.pop()})
    return bbc.split(texts)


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
    sets = {"BBC": bbc.read(data), "Wikispeedia": by_subject(data)}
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
