"""`search` on five test collections, beside BM25 and RM3."""

from pathlib import Path

from eval import retrieval
from eval.wordloom import Wordloom

FILES = retrieval.FILES
METHODS = {"--plain": ["--plain"], "default": [], "sentence model": ["--sentence-model", "english"]}


def report(wordloom: Wordloom, data: Path) -> None:
    print("Search: nDCG@10. The settings were chosen on the first three collections.", flush=True)
    rows = {}
    for name in retrieval.NAMES:
        collection = retrieval.Collection(data, name)
        store = collection.stored(wordloom)
        rows[name] = [*retrieval.peers(collection), *(collection.searched(store, *own) for own in METHODS.values())]
    retrieval.show(["BM25", "RM3", *METHODS], rows)
