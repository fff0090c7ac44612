"""Measures wordloom beside its peers on loopback, checks that their answers agree, and prints the ratios."""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from benches import crawl, dataflow, explorer, news, servers, topics
from benches.corpus import Corpus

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
    "news",
    "topics",
]
ENGINES = ["duckdb", "spark", "scipy"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("data", type=Path, help="a site with an index.html, or the data that docs/performance.md names")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    parser.add_argument("--only", choices=BENCHMARKS, nargs="+", default=BENCHMARKS)
    parser.add_argument("--engines", choices=ENGINES, nargs="+", default=ENGINES, help="the count graph's peers")
    arguments = parser.parse_args()
    tools, is_site = arguments.data.resolve().parent / "tools", (arguments.data / "index.html").is_file()
    maker, script = tools / "make_site.py", tools / "count_graph.sql"
    if not is_site and not maker.is_file():
        parser.error(f"{arguments.data} has no index.html; name a static site, such as /usr/share/doc/python3/html")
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
                dataflow.ten_copies(corpus, dataflow.render(maker, scratch / "ten", 10))

        site = arguments.data if is_site else dataflow.render(maker, scratch / "site", 1)
        with servers.nginx(site, scratch) as url:
            corpus = Corpus(arguments.bin, url, scratch, script if script.is_file() else None)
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
                "topics": lambda: topics.report(arguments.bin, arguments.data, own_folder()),
                "news": lambda: news.report(arguments.bin, own_folder()),
            }
            for benchmark in arguments.only:
                if benchmark == "topics" and is_site:
                    print("\nA site has no labelled texts, so `topics` is left out.")
                else:
                    benchmarks[benchmark]()


main()
