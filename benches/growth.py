"""How cost follows the size of a store and the size of a change, on the documents that `documents.py` makes up."""

import os
import re
import shutil
import sys
from functools import reduce
from pathlib import Path

from benches import documents
from benches.corpus import Store, digest, require
from benches.process import Run, measure

LIMIT = ("--memory", "8GB")
TENTH = 100_000


def made_up(folder: Path, first: int, count: int) -> Path:
    """In another process, since a child's peak memory starts at its parent's."""
    file = folder / f"{first}+{count}.jsonl"
    if not file.exists():
        measure(sys.executable, "-m", documents.__name__, file, str(first), str(count))
    return file


def show_cpu(title: str, runs: dict[str, Run]) -> None:
    first = next(iter(runs.values()))
    print(f"\n{title:44}{'CPU (s)':>10}{'ratio':>8}{'wall (s)':>10}{'peak (MB)':>11}")
    for name, run in runs.items():
        ratio = run.cpu_seconds / first.cpu_seconds
        print(f"{name:44}{run.cpu_seconds:10.1f}{ratio:8.3f}{run.seconds:10.1f}{run.peak_megabytes:11.0f}", flush=True)


def to_graph(store: Store, *source: str | Path) -> dict[str, Run]:
    runs = {"import": store.run("import", *source, *LIMIT)}
    return runs | {stage: store.run(stage, *LIMIT) for stage in ("extract", "graph")}


def million(binary: Path, scratch: Path, tenth: int = TENTH) -> None:
    costs = []
    for count in (tenth, 10 * tenth):
        store, file = Store(binary, scratch / str(count)), made_up(scratch, 0, count)
        runs = to_graph(store, file)
        whole = reduce(Run.then, runs.values())
        show_cpu(f"{count:,} documents, with --memory 8GB", {"from import to a scored graph": whole} | runs)
        sizes = [f"{store.number(f'SELECT count(*) FROM {table}'):,} {table}" for table in ("words", "edges")]
        folders = ("pages", "readings", "candidates", "extracts", "graphs")
        print(f"{', '.join(sizes)}. MB: {', '.join(f'{own} {store.megabytes(own):.0f}' for own in folders)}")
        costs.append(whole.cpu_seconds / count)
        shutil.rmtree(store.folder)
        file.unlink()
    print(
        f"\nA document takes {1000 * costs[0]:.2f} and then {1000 * costs[1]:.2f} ms: {costs[1] / costs[0]:.2f} times"
    )


def ranges(binary: Path, scratch: Path, count: int = 5_000) -> None:
    """A smaller part for each core cuts the same pages into more ranges."""
    store, edges = Store(binary, scratch / "store"), set()
    store.run("import", made_up(scratch, 0, count))
    print(f"\n{count:,} documents in ranges{'ranges':>20}{'bytes scanned for each page':>30}")
    for part in (800_000, 400_000, 200_000, 100_000):
        store.drop_graphs()
        os.environ["WORDLOOM_PART_BYTES"] = str(part)
        said = store.run("graph", "--counts-only", "--min-pages", "400", "-v").messages
        del os.environ["WORDLOOM_PART_BYTES"]
        found = re.search(r"ranges=(\d+) scanned=(\d+)", said) or sys.exit("the pages were not cut into ranges")
        print(f"{f'parts of {part:,} bytes':30}{found[1]:>14}{int(found[2]) / count:30,.0f}", flush=True)
        edges.add(digest(store.table("edges")))
    require(len(edges) == 1, "the edges of more and of fewer ranges")


def update(binary: Path, scratch: Path, count: int = TENTH) -> None:
    grown, whole = Store(binary, scratch / "grown"), Store(binary, scratch / "whole")
    files = [made_up(scratch, 0, count), made_up(scratch, count, count // 100)]
    grown.run("import", files[0])
    grown.run("extract")
    grown.run("import", files[1])
    whole.run("import", *files)
    runs = {"all at once": whole.run("extract"), "after 1% more": grown.run("extract")}
    for table in ("keywords", "keyphrases", "forms_of_words"):
        newest = [f"{max((own.folder / 'extracts').iterdir())}/{table}/*.parquet" for own in (whole, grown)]
        require(digest(newest[0]) == digest(newest[1]), f"the {table} of two extracts and of one")
    show_cpu(f"extract of {count + count // 100:,} documents, with the same rows", runs)


def periods(binary: Path, scratch: Path, count: int = 10_000) -> None:
    store, flags = Store(binary, scratch / "store"), ("graph", "--per", "week", "--counts-only")
    store.run("import", made_up(scratch, 0, count))
    store.run("extract")
    runs = {"at first": store.run(*flags), "with nothing new": store.run(*flags)}
    store.run("import", made_up(scratch, count, count // 100))
    store.run("extract")
    runs["with 1% more, all in the last week"] = store.run(*flags)
    show_cpu(
        "graph --per week", {f"{name}: {run.messages.count('Built the')} built": run for name, run in runs.items()}
    )


def imports(binaries: dict[str, Path], scratch: Path) -> None:
    lines = made_up(scratch, 0, 2_000).read_text().splitlines(keepends=True)
    for label, binary in binaries.items():
        store, runs = Store(binary, scratch / label), []
        for number in range(200):
            (file := scratch / "part.jsonl").write_text("".join(lines[10 * number : 10 * number + 10]))
            runs.append(store.run("import", file))
        show_cpu(f"Imports of 10 documents, {label}", {f"{n} imports": reduce(Run.then, runs[:n]) for n in (20, 200)})
        once = Store(binary, scratch / f"{label} at once")
        once.run("import", made_up(scratch, 0, 2_000))
        for command in (("graph",), ("why", documents.spelling(0), documents.spelling(1))):
            show_cpu(command[0], {"after one import": once.run(*command), "after 200": store.run(*command)})


def beside_release(binaries: dict[str, Path], site: Path, scratch: Path) -> None:
    runs = {}
    for label, binary in reversed(binaries.items()):
        stages = to_graph(store := Store(binary, scratch / label), site, "--base-url", "https://example.org/")
        runs[f"{label}: {store.number('SELECT count(*) FROM edges'):,} edges"] = reduce(Run.then, stages.values())
        runs |= {f"  {stage}, {label}": run for stage, run in stages.items()}
    show_cpu("The site, from import to a scored graph", runs)
