"""Reads the Wikispeedia articles, from SNAP's two archives or from one file of JSON Lines."""

import json
import lzma
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

FOLDER = "wikispeedia"
GRAPH, TEXTS = "wikispeedia_paths-and-graph.tar.gz", "wikispeedia_articles_plaintext.tar.gz"
JSON_LINES = "articles.jsonl.xz"
WHERE_FROM = f"Download {GRAPH} and {TEXTS} from https://snap.stanford.edu/data/wikispeedia/"

BANNERS = ("#copyright", "2007 Schools Wikipedia Selection")
FOOTER = re.compile(r'^ *(Retrieved from "|This reference article is mainly selected)', re.MULTILINE)
# "Enlarge" was the button between a picture and its caption.
PARAGRAPH_BREAK = re.compile(r"^ *(?:Enlarge *)?$", re.MULTILINE)


@dataclass
class Article:
    name: str
    subjects: list[str]
    links: list[str]
    paragraphs: list[str]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)


def is_in(data: Path) -> bool:
    folder = data / FOLDER
    return (folder / JSON_LINES).is_file() or all((folder / name).is_file() for name in (GRAPH, TEXTS))


def read(data: Path) -> list[Article]:
    folder = data / FOLDER
    if not is_in(data):
        raise SystemExit(f"{folder} has no articles. {WHERE_FROM} into it.")
    if (folder / JSON_LINES).is_file():
        with lzma.open(folder / JSON_LINES, "rt", encoding="utf-8") as lines:
            return [Article(**json.loads(line)) for line in lines]
    return read_archives(folder)


def read_archives(folder: Path) -> list[Article]:
    tables, texts = dict(files_in(folder / GRAPH)), dict(files_in(folder / TEXTS))
    subjects, links = defaultdict(list), defaultdict(list)
    for name, subject in rows(tables["categories.tsv"]):
        subjects[name].append(subject.removeprefix("subject."))
    for name, target in rows(tables["links.tsv"]):
        links[name].append(target)
    return [
        Article(name, subjects[name], links[name], paragraphs(texts[f"{name}.txt"].decode(errors="replace")))
        for (name,) in rows(tables["articles.tsv"])
    ]


def files_in(archive: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's name, without its folder and its percent-encoding, and its content."""
    with tarfile.open(archive) as members:
        for member in members:
            if member.isfile() and (file := members.extractfile(member)):
                yield unquote(PurePosixPath(member.name).name), file.read()


def rows(table: bytes) -> Iterator[list[str]]:
    for line in table.decode().splitlines():
        if line.strip() and not line.startswith("#"):
            yield [unquote(cell) for cell in line.split("\t")]


def paragraphs(text: str) -> list[str]:
    """Unwraps the lines, and leaves out the banner and the licence that every article has."""
    blocks = PARAGRAPH_BREAK.split(FOOTER.split(text, maxsplit=1)[0])
    unwrapped = (" ".join(block.split()) for block in blocks)
    return [paragraph for paragraph in unwrapped if paragraph and not paragraph.startswith(BANNERS)]
