"""The explorer's API: neighbours beside nginx with the same answers as files, and evidence beside a scan in DuckDB."""

import json
import random
import shutil
import sys
import time
import urllib.request
from pathlib import Path
from urllib.parse import urlencode

import duckdb

from benches import servers
from benches.corpus import Corpus, Store, require
from benches.process import measure
from eval.wordloom import serving

CLIENTS, SECONDS, WORDS, PAIRS, SCANNED_PAIRS = 32, 10, 2_000, 100, 10

WRK_SCRIPT = """
local paths, place = {}, 0
function init(args) for path in io.lines(args[1]) do paths[#paths + 1] = wrk.format("GET", path) end end
function request() place = place % #paths + 1 return paths[place] end
function done(summary, latency)
  local errors = summary.errors
  print(summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.status + errors.connect + errors.read + errors.write + errors.timeout)
end
"""

SCAN = """SELECT url, paragraph FROM (SELECT url, unnest(string_split(text, chr(10) || chr(10))) AS paragraph
FROM read_parquet($file) WHERE contains(lower(text), $a) AND contains(lower(text), $b))
WHERE contains(lower(paragraph), $a) AND contains(lower(paragraph), $b) ORDER BY url LIMIT 5"""


def get(url: str) -> bytes:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return bytes(response.read())


def load(name: str, url: str, paths: list[str], scratch: Path) -> None:
    (scratch / "paths.txt").write_text("\n".join(paths))
    (scratch / "wrk.lua").write_text(WRK_SCRIPT)
    wrk = shutil.which("wrk") or sys.exit("install wrk first")
    run = measure(
        wrk, "-t1", f"-c{CLIENTS}", f"-d{SECONDS}s", "-s", scratch / "wrk.lua", url, "--", scratch / "paths.txt"
    )
    rate, median, slow, failures = map(float, run.output.splitlines()[-1].split())
    require(failures == 0, f"{name} failed {failures} requests")
    print(f"{name:44}{median:10.2f}{slow:10.2f}{rate:12,.0f}", flush=True)


def neighbours(store: Store, url: str, scratch: Path) -> None:
    words = [row["word"] for row in store.rows("SELECT word FROM words ORDER BY word")]
    words = random.Random(1).sample(words, min(WORDS, len(words)))
    paths = [f"/api/neighbours?{urlencode({'word': word})}" for word in words]
    (scratch / "answers").mkdir()
    for number, path in enumerate(paths):
        (scratch / "answers" / str(number)).write_bytes(get(url + path))
    served = [row["word"] for row in json.loads(get(url + paths[0]))["neighbours"]]
    printed = json.loads(store.run("related", words[0], "--format", "json").output)
    require(served == [row["related"] for row in printed], "the API's neighbours")
    print(f"\n{f'Neighbours, {CLIENTS} clients':44}{'p50 (ms)':>10}{'p99 (ms)':>10}{'per second':>12}")
    load("wordloom", url, paths, scratch)
    with servers.nginx(scratch / "answers", scratch) as files:
        load("nginx, with the answers as files", files, [f"/{number}" for number in range(len(paths))], scratch)


def show_times(name: str, times: list[float]) -> None:
    print(f"{name:44}{sorted(times)[len(times) // 2]:10.3f}{max(times):10.3f}", flush=True)


def evidence(store: Store, url: str, scratch: Path) -> None:
    shuffled = f"ORDER BY hash_of(a || ' ' || b) LIMIT {PAIRS}"
    kinds = {
        "a word and a neighbour": f"SELECT word AS a, related AS b FROM related WHERE rank <= 10 {shuffled}",
        "any edge": f"SELECT source AS a, target AS b FROM edges {shuffled}",
        "the edges with the most passages": "SELECT source AS a, target AS b FROM edges "
        f"ORDER BY passage_count DESC, a, b LIMIT {PAIRS}",
    }
    print(f"\n{'Evidence, five passages':44}{'p50 (s)':>10}{'most (s)':>10}")
    for kind, query in kinds.items():
        times = []
        for pair in store.rows(query):
            started = time.perf_counter()
            answer = json.loads(get(f"{url}/api/evidence?{urlencode(pair)}"))
            times.append(time.perf_counter() - started)
            is_quoted = any(quote["passage"] for quote in answer["passages"])
            require(is_quoted == (answer["edge"]["passage_count"] > 0), f"the passages of {pair}")
        show_times(f"wordloom, {kind}", times)
    store.run("sql", "SELECT url, text FROM documents", "-o", scratch / "documents.parquet")
    times = []
    for pair in store.rows(kinds["a word and a neighbour"])[:SCANNED_PAIRS]:
        started = time.perf_counter()
        duckdb.execute(SCAN, {"file": str(scratch / "documents.parquet"), **pair}).fetchall()
        times.append(time.perf_counter() - started)
    show_times("DuckDB, scanning the text for substrings", times)


def report(corpus: Corpus, scratch: Path) -> None:
    store = corpus.extracted[0]
    store.run("graph")
    with serving(store.binary, store.folder) as url:
        neighbours(store, url, scratch)
        evidence(store, url, scratch)
