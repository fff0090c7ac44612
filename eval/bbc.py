"""Reads the BBC News texts, from their published archive or from a split of your own."""

import gzip
import json
import random
import zipfile
from pathlib import Path, PurePosixPath

ARCHIVE, SPLIT = "topics/bbc-fulltext.zip", ("topics/train.jsonl.gz", "topics/test.jsonl.gz")

# Each has a `title`, a `text` and a `label`.
Texts = list[dict[str, str]]


def is_in(data: Path) -> bool:
    return has_split(data) or (data / ARCHIVE).is_file()


def has_split(data: Path) -> bool:
    return all((data / name).is_file() for name in SPLIT)


def read(data: Path) -> tuple[Texts, Texts]:
    """The texts to train on, and those to test on."""
    if not has_split(data):
        return split(read_archive(data / ARCHIVE))
    train, test = (
        [json.loads(line) for line in gzip.decompress((data / name).read_bytes()).splitlines()] for name in SPLIT
    )
    return train, test


def read_archive(file: Path) -> Texts:
    """A text that the set has twice is kept once, or it could be both trained and tested on."""
    texts: dict[str, dict[str, str]] = {}
    with zipfile.ZipFile(file) as archive:
        for name in sorted(archive.namelist()):
            if (path := PurePosixPath(name)).match("bbc/*/[0-9]*.txt"):
                title, _, text = archive.read(name).decode(errors="replace").partition("\n")
                texts.setdefault(text.strip(), {"title": title, "text": text.strip(), "label": path.parent.name})
    return list(texts.values())


def split(texts: Texts) -> tuple[Texts, Texts]:
    """80 to 20, the same way each time."""
    shuffled = texts.copy()
    random.Random(1).shuffle(shuffled)
    return shuffled[: len(texts) * 4 // 5], shuffled[len(texts) * 4 // 5 :]
