"""A site, and the store that the dataflow's benchmarks share."""

import json
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benches.process import Run, measure

COUNTS = ("graph", "--counts-only", "--min-pages", "3", "--min-count", "1")


@dataclass
class Store:
    binary: Path
    folder: Path

    def run(self, *arguments: str | Path) -> Run:
        return measure(self.binary, "--store", self.folder, *arguments)

    def crawl(self, url: str, *flags: str) -> Run:
        return self.run("crawl", url, "--delay", "0s", *flags)

    def rows(self, query: str) -> list[dict[str, str]]:
        return list(json.loads(self.run("sql", query, "--format", "json").output))

    def number(self, query: str) -> int:
        return int(self.run("sql", query, "--format", "csv").output.split()[-1])

    def table(self, name: str) -> str:
        """A glob for a table of the newest snapshot."""
        return f"{max((self.folder / 'graphs').iterdir())}/{name}/*.parquet"

    def megabytes(self, folder: str) -> float:
        return sum(file.stat().st_size for file in (self.folder / folder).rglob("*.parquet")) / 1e6

    def drop_graphs(self) -> None:
        """So that the next run has no snapshot to compare itself with."""
        for folder in ("graphs", "receipts/graphs"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)


@dataclass
class Corpus:
    binary: Path
    url: str
    scratch: Path

    def store(self, name: str) -> Store:
        return Store(self.binary, self.scratch / name)

    @cached_property
    def extracted(self) -> tuple[Store, Run, Run]:
        """The store, its crawl and its extract."""
        store = self.store("store")
        return store, store.crawl(self.url), store.run("extract")

    @cached_property
    def scored(self) -> tuple[Run, dict[str, str]]:
        """A default `graph`, and the digest of each of its tables."""
        store = self.extracted[0]
        store.drop_graphs()
        return store.run("graph"), digests(store)

    def peer(self, module: str, *arguments: str | Path) -> Run:
        return measure(sys.executable, "-m", f"benches.peers.{module}", *arguments)


def ask(query: str) -> str:
    """DuckDB's answer, from another process: a child's peak memory starts at its parent's."""
    program = "import duckdb, sys; print(*duckdb.sql(sys.argv[1]).fetchall()[0])"
    return measure(sys.executable, "-c", program, f"SET enable_progress_bar = false; {query}").output.strip()


def digest(files: str, columns: str = "*COLUMNS(*)") -> str:
    """The number of rows, and the sum of their hashes."""
    return ask(f"SELECT count(*), sum(hash({columns})) FROM '{files}'")


def digests(store: Store) -> dict[str, str]:
    return {name: digest(store.table(name)) for name in ("words", "edges", "related", "communities", "vectors")}


def require(agrees: bool, what: str) -> None:
    if not agrees:
        sys.exit(f"The answers differ: {what}")
