"""The benchmarks of `extract` and `graph`. Each checks its answers before it prints its figures."""

import dataclasses
import shutil
from collections.abc import Callable
from pathlib import Path

from benches import servers
from benches.corpus import COUNTS, Corpus, Store, ask, digest, digests, require
from benches.process import Run, measure, show

EDGE = "source, target, page_count::BIGINT, link_count::BIGINT, weight::BIGINT"
ORIGINALS = "(SELECT url FROM documents WHERE duplicate_of IS NULL)"


def median_of_three(run: Callable[[], Run]) -> Run:
    return sorted((run() for _ in range(3)), key=lambda own: own.seconds)[1]


def write_inputs(store: Store, folder: Path) -> None:
    """What the peers count: the keywords and the links that `graph` counts."""
    folder.mkdir(exist_ok=True)
    store.run("sql", f"SELECT url, keyword FROM keywords WHERE url IN {ORIGINALS}", "-o", folder / "kw.parquet")
    links = "SELECT source_url, target_url FROM links WHERE in_content AND source_url <> target_url"
    store.run("sql", links, "-o", folder / "ln.parquet")


def count_graph(corpus: Corpus, engines: list[str]) -> None:
    store, folder = corpus.extracted[0], corpus.scratch / "inputs"
    write_inputs(store, folder)

    def ours() -> Run:
        store.drop_graphs()
        return store.run(*COUNTS)

    runs = {"wordloom": median_of_three(ours)}
    expected, theirs = digest(store.table("edges"), EDGE), folder / "edges.parquet"
    if "duckdb" in engines:
        runs["DuckDB"] = median_of_three(lambda: corpus.peer("count_graph", "duckdb", folder))
        require(digest(str(theirs), EDGE) == expected, "DuckDB's edges")
        theirs.unlink()
    if "spark" in engines:
        runs["Spark"] = corpus.peer("count_graph", "spark", folder)
        require(digest(f"{theirs}/*.parquet", EDGE) == expected, "Spark's edges")
        shutil.rmtree(theirs)
    if "scipy" in engines:
        floor = runs["scipy: one core, weights only, not written"] = corpus.peer("count_graph", "scipy", folder)
        require(floor.output.strip() == ask(f"SELECT count(*), sum(weight) FROM '{store.table('edges')}'"), "scipy's")
    show(f"The count graph: {int(expected.split()[0]):,} identical edges", runs)


def python_stack(corpus: Corpus) -> None:
    (store, crawl, extract), ours, theirs = corpus.extracted, corpus.scratch / "inputs", corpus.scratch / "stack"
    store.drop_graphs()
    whole = crawl.then(extract).then(store.run(*COUNTS))
    write_inputs(store, ours)
    theirs.mkdir()
    stack = corpus.peer("stack", corpus.url, theirs)

    def shared(table: str, columns: str) -> float:
        rows = [f"SELECT DISTINCT {columns} FROM '{folder}/{table}.parquet'" for folder in (ours, theirs)]
        total, both = (int(ask(f"SELECT count(*) FROM ({own})")) for own in (rows[0], " INTERSECT ".join(rows)))
        return both / total if total else 1.0

    # Two extractors never keep quite the same text, and only we fold plurals and join phrases.
    documents, links, keywords = shared("kw", "url"), shared("ln", "*"), shared("kw", "*")
    require(documents > 0.95 and keywords > 0.4, f"{documents:.0%} of documents, {keywords:.0%} of keywords agree")
    show("From a site to its count graph", {"wordloom": whole, "Scrapy, trafilatura, yake and DuckDB": stack})
    edges = [int(ask(f"SELECT count(*) FROM '{files}'")) for files in (store.table("edges"), theirs / "edges.parquet")]
    print(f"The stack has {documents:.0%} of our documents, {links:.0%} of our links, {keywords:.0%} of our keywords.")
    print(f"It wrote {edges[1]:,} edges to our {edges[0]:,}.")


def extraction(corpus: Corpus) -> None:
    (store, _, full), texts = corpus.extracted, corpus.scratch / "texts.jsonl"
    store.run("sql", "SELECT text, language FROM documents", "-o", texts)
    bare = measure(corpus.binary.parent / "examples/bare_yake", reading=texts)
    require(int(bare.output) > store.number("SELECT count(*) FROM keywords") / 2, "yake-rust found few keywords")

    grown, pages = corpus.store("grown"), store.number("SELECT count(*) FROM pages")
    grown.crawl(corpus.url, "--max-pages", str(pages - max(1, round(pages / 101))))
    grown.run("extract")
    grown.crawl(corpus.url)
    more = grown.run("extract")
    rows = "SELECT bit_xor(hash_of(concat_ws(' ', url, keyword, rank))) FROM keywords"
    require(grown.number(rows) == store.number(rows), "the keywords of two extracts and of one")
    show("Keywords", {"yake-rust alone, on the main text": bare, "all of `extract`": full, "with 1% more pages": more})
    print(
        f"In CPU time, `extract` costs {full.cpu_seconds / bare.cpu_seconds:.2f} of yake-rust alone. 1% more pages "
        f"take {more.seconds / full.seconds:.1%} of its wall time, {more.cpu_seconds / full.cpu_seconds:.1%} of its CPU."
    )


def little_memory(corpus: Corpus) -> None:
    (usual, expected), store = corpus.scored, corpus.extracted[0]
    store.drop_graphs()
    bounded = store.run("graph", "--memory", "1GB")
    require(digests(store) == expected, "the rows under --memory 1GB")
    show("The scored graph, with the same rows", {"by default": usual, "--memory 1GB": bounded})


def ten_copies(corpus: Corpus, site: Path) -> None:
    def stages(own: Corpus, name: str) -> dict[str, Run]:
        store, limit = own.store(name), ("--memory", "3GB")
        runs = {"crawl": store.crawl(own.url, *limit), "extract": store.run("extract", *limit)}
        runs["graph"] = store.run("graph", *limit)
        sizes = [
            f"{store.number(f'SELECT count(*) FROM {table}'):,} {table}" for table in ("documents", "words", "edges")
        ]
        folders = ("pages", "readings", "candidates", "extracts", "graphs")
        print(f"\n{name}: {', '.join(sizes)}. MB: {', '.join(f'{own} {store.megabytes(own):.0f}' for own in folders)}")
        print("CPU-seconds:", ", ".join(f"{stage} {run.cpu_seconds:.0f}" for stage, run in runs.items()))
        return runs | {"all three": runs["crawl"].then(runs["extract"]).then(runs["graph"])}

    one, folder = stages(corpus, "one copy"), corpus.scratch / "nginx"
    folder.mkdir()
    with servers.nginx(site, folder) as url:
        ten = stages(dataclasses.replace(corpus, url=url), "ten copies")
    for stage, run in one.items():
        show(f"{stage}, with --memory 3GB", {"one copy": run, "ten copies": ten[stage]})
