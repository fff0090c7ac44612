"""Measures wordloom beside its peers on loopback, checks that their answers agree, and prints the ratios."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benches import (
    crawl,
    damage,
    dataflow,
    explorer,
    growth,
    namespaces,
    news,
    search,
    servers,
    static_site,
    topics,
    word_use,
)
from benches.corpus import Corpus
from benches.process import measure
from eval import bbc, wikispeedia

BENCHMARKS = [
    "counts",
    "stack",
    "extract",
    "memory",
    "scale",
    "speed",
    "hosts",
    "frontier",
    "explorer",
    "word_use",
    "search",
    "news",
    "topics",
    "release",
    "update",
    "periods",
    "imports",
    "ranges",
    "damage",
    "namespaces",
    "million",
]
ENGINES = ["duckdb", "spark", "scipy"]


def render(data: Path, site: Path, copies: int, articles: int | None) -> Path:
    """In another process, since a child's peak memory starts at its parent's."""
    sample = ["--articles", str(articles)] if articles else []
    measure(sys.executable, "-m", static_site.__name__, data, site, "--copies", str(copies), *sample)
    return site


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("data", type=Path, help="a site with an index.html, or the data that docs/performance.md names")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    parser.add_argument("--released", type=Path, metavar="BIN", help="an earlier release, to measure beside")
    parser.add_argument("--only", choices=BENCHMARKS, nargs="+", default=BENCHMARKS)
    parser.add_argument("--engines", choices=ENGINES, nargs="+", default=ENGINES, help="the count graph's peers")
    parser.add_argument("--articles", type=static_site.positive, metavar="N", help="use N of Wikispeedia's articles")
    arguments = parser.parse_args()
    is_site = (arguments.data / "index.html").is_file()
    if not is_site and not wikispeedia.is_in(arguments.data):
        parser.error(
            f"{arguments.data} has neither an index.html nor Wikispeedia's articles. "
            f"{wikispeedia.WHERE_FROM} into {arguments.data / wikispeedia.FOLDER}, or name a static site."
        )
    if is_site and arguments.articles:
        parser.error(f"--articles is for Wikispeedia, and {arguments.data} is a site")
    if "counts" in arguments.only and "spark" in arguments.engines and not shutil.which("java"):
        parser.error("Spark needs Java 17. Install it, or pass --engines duckdb scipy")

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def own_folder() -> Path:
            return Path(tempfile.mkdtemp(dir=scratch))

        def scale() -> None:
            if is_site:
                print("\nOnly Wikispeedia can be rendered in ten copies, so `scale` is left out.")
            else:
                dataflow.ten_copies(corpus, render(arguments.data, scratch / "ten", 10, arguments.articles))

        site = arguments.data if is_site else render(arguments.data, scratch / "site", 1, arguments.articles)
        with servers.nginx(site, scratch) as url:
            corpus = Corpus(arguments.bin, url, scratch)
            binaries = {"today": arguments.bin} | ({"released": arguments.released} if arguments.released else {})
            benchmarks: dict[str, Callable[[], None]] = {
                "counts": lambda: dataflow.count_graph(corpus, arguments.engines),
                "stack": lambda: dataflow.python_stack(corpus),
                "extract": lambda: dataflow.extraction(corpus),
                "memory": lambda: dataflow.little_memory(corpus),
                "scale": scale,
                "speed": lambda: crawl.beside_scrapy(arguments.bin, own_folder(), url),
                "hosts": lambda: crawl.many_slow_hosts(arguments.bin, own_folder()),
                "frontier": lambda: crawl.large_frontier(arguments.bin, own_folder()),
                "explorer": lambda: explorer.report(corpus, own_folder()),
                "word_use": lambda: word_use.report(arguments.bin, arguments.data, own_folder()),
                "search": lambda: search.report(arguments.bin, arguments.data, own_folder()),
                "topics": lambda: topics.report(arguments.bin, arguments.data, own_folder()),
                "news": lambda: news.report(arguments.bin, own_folder()),
                "release": lambda: growth.beside_release(binaries, site, own_folder()),
                "update": lambda: growth.update(arguments.bin, own_folder()),
                "periods": lambda: growth.periods(arguments.bin, own_folder()),
                "imports": lambda: growth.imports(binaries, own_folder()),
                "ranges": lambda: growth.ranges(arguments.bin, own_folder()),
                "damage": lambda: damage.report(arguments.bin, own_folder()),
                "namespaces": lambda: namespaces.report(arguments.bin, own_folder()),
                "million": lambda: growth.million(arguments.bin, own_folder()),
            }
            for benchmark in arguments.only:
                if benchmark == "topics" and not bbc.is_in(arguments.data):
                    print(f"\nThere is no {arguments.data / bbc.ARCHIVE}, so `topics` is left out.")
                elif benchmark in ("word_use", "search") and is_site:
                    print(f"\n`{benchmark}` takes Wikispeedia's articles, so it is left out.")
                else:
                    benchmarks[benchmark]()


main()
