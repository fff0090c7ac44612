"""Searches of 100,000 documents through `serve`, beside tantivy's own time for plain BM25."""

import json
import random
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlencode

import tantivy

from benches.corpus import Store, require
from benches.explorer import get
from eval import wikispeedia
from eval.wordloom import serving

DOCUMENTS, QUERIES = 100_000, 300
SHORTEST_PASSAGE = 500


def passages(data: Path) -> list[dict[str, str]]:
    """Real text, so that the words have their real frequencies: each article in runs of whole paragraphs."""
    records: list[dict[str, str]] = []
    for article in wikispeedia.read(data):
        text = ""
        for paragraph in article.text.split("\n\n"):
            text = f"{text}\n\n{paragraph}".strip()
            if len(text) >= SHORTEST_PASSAGE:
                records.append({"id": str(len(records)), "title": article.title, "text": text, "language": "en"})
                text = ""
    require(len(records) >= DOCUMENTS, f"only {len(records):,} passages")
    return random.Random(1).sample(records, DOCUMENTS)


def queries(records: Sequence[dict[str, str]], shortest: int, longest: int) -> list[str]:
    """Stretches of the documents, with their function words."""
    chance, found = random.Random(shortest), []
    for record in chance.sample(records, QUERIES):
        words, length = re.findall(r"[a-z]+", record["text"].lower()) or ["water"], chance.randint(shortest, longest)
        start = chance.randrange(max(1, len(words) - length))
        found.append(" ".join(words[start : start + length]))
    return found


def tantivy_search(records: Sequence[dict[str, str]], folder: Path) -> Callable[[str], object]:
    schema = tantivy.SchemaBuilder()
    for name in ("title", "text"):
        schema.add_text_field(name, tokenizer_name="en_stem")
    folder.mkdir()
    index = tantivy.Index(schema.build(), str(folder))
    writer = index.writer(500_000_000, 1)
    for record in records:
        writer.add_document(tantivy.Document(title=record["title"], text=record["text"]))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    return lambda query: searcher.search(index.parse_query(query, ["title", "text"], {"title": 3.0}), 10, count=True)


def percentiles(search: Callable[[str], object], asked: Sequence[str]) -> str:
    times = []
    for query in asked:
        started = time.perf_counter()
        search(query)
        times.append(1000 * (time.perf_counter() - started))
    times.sort()
    return f"{times[len(times) // 2]:12.1f}{times[len(times) * 95 // 100]:6.1f}"


def report(binary: Path, data: Path, scratch: Path) -> None:
    records, store = passages(data), Store(binary, scratch / "store")
    (scratch / "records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    store.run("import", scratch / "records.jsonl")
    store.run("graph")
    kinds = {
        "2 to 5 words": queries(records, 2, 5),
        "a sentence of 10 to 20": queries(records, 10, 20),
        "a paragraph of 50 to 80": queries(records, 50, 80),
        "a phrase of 2 to 4": [f'"{own}"' for own in queries(records, 2, 4)],
    }
    peer = tantivy_search(records, scratch / "tantivy")
    print(f"\nSearch of {DOCUMENTS:,} passages: p50 and p95 in ms. Ours include HTTP and ten snippets.")
    print(f"{'':26}{'default':>18}{'plain':>18}{'tantivy':>18}")
    with serving(binary, store.folder) as url:

        def served(plain: bool) -> Callable[[str], object]:
            return lambda query: json.loads(get(f"{url}/api/search?{urlencode({'q': query, 'plain': plain})}"))

        first = percentiles(served(False), ["water"]).split()[0]
        for kind, asked in kinds.items():
            times = (percentiles(search, asked) for search in (served(False), served(True), peer))
            print(f"{kind:26}{''.join(times)}", flush=True)
    alone = [store.run("search", "water power", *flags).seconds for flags in ([], ["--plain"])]
    print(
        f"The first request took {first} ms. A new process takes {alone[0]:.2f} s, and {alone[1]:.2f} s with --plain."
    )
