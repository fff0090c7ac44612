"""The linear model's texts per CPU-second, beside scikit-learn's."""

import time
from pathlib import Path

from eval import bbc, topics
from eval.wordloom import Wordloom

COPIES = 20


def report(binary: Path, data: Path, scratch: Path) -> None:
    """Our time is the whole command's, with reading the model and the file. The peer's is its `predict` alone."""
    (train, test), wordloom = bbc.read(data), Wordloom(binary, scratch)
    wordloom.run("classify", "train", "-", stdin=topics.lines(train))
    svm = topics.peer(train)
    print(f"\n{'Texts per CPU-second':34}{'wordloom':>10}{'scikit-learn':>14}{'ratio':>8}")
    for texts in (train + test, (train + test) * COPIES):
        (scratch / "texts.jsonl").write_text(topics.lines(texts))
        ours, whole = wordloom.cpu_seconds("classify", "eval", str(scratch / "texts.jsonl")), topics.whole(texts)
        started = time.process_time()
        svm.predict(whole)
        theirs = time.process_time() - started
        print(f"{f'{len(texts):,} texts':34}{len(texts) / ours:10,.0f}{len(texts) / theirs:14,.0f}{theirs / ours:8.1f}")
