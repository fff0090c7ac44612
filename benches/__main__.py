"""Measures the crawler on loopback: beside Scrapy, over many slow hosts, and with a very large frontier."""

import argparse
import tempfile
from pathlib import Path

from benches import crawl

BENCHMARKS = ["speed", "hosts", "frontier"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("site", type=Path, help="a folder of HTML with an index.html")
    parser.add_argument("--bin", type=Path, default=Path("target/release/wordloom"))
    parser.add_argument("--only", choices=BENCHMARKS)
    arguments = parser.parse_args()
    if not (arguments.site / "index.html").is_file():
        parser.error(f"{arguments.site} has no index.html; name a static site, such as /usr/share/doc/python3/html")
    for name in [arguments.only] if arguments.only else BENCHMARKS:
        with tempfile.TemporaryDirectory() as scratch:
            if name == "speed":
                crawl.beside_scrapy(arguments.bin, Path(scratch), arguments.site)
            elif name == "hosts":
                crawl.many_slow_hosts(arguments.bin, Path(scratch))
            else:
                crawl.large_frontier(arguments.bin, Path(scratch))


main()
