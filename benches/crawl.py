"""The crawler's benchmarks."""

import json
import random
import string
import sys
from pathlib import Path

from benches import servers
from benches.process import Run, measure

HOSTS, PAGES_PER_HOST, ANSWER_SECONDS, DELAY_SECONDS = 1_000, 25, 0.2, 1.0
HUBS, LINKS_PER_HUB, LINKED_HOSTS = 500, 20_000, 100_000


def crawl(binary: Path, store: Path, *arguments: str) -> Run:
    return measure(binary, "--store", store, "crawl", "--format", "json", *arguments)


def total(run: Run, outcome: str, reason: str = "") -> int:
    rows = json.loads(run.output)
    return sum(row["count"] for row in rows if row["outcome"] == outcome and row["reason"].startswith(reason))


def beside_scrapy(binary: Path, scratch: Path, url: str) -> None:
    ours = crawl(binary, scratch / "store", url, "--delay", "0s")
    theirs = measure(sys.executable, "-m", "benches.peers.spider", url)
    print(f"\n{'One site on nginx':20}{'pages':>8}{'wall (s)':>10}{'CPU (s)':>9}{'per CPU-s':>11}{'peak (MB)':>11}")
    rates = []
    for name, run, pages in ("wordloom", ours, total(ours, "fetched", "page")), ("Scrapy", theirs, int(theirs.output)):
        rates.append(pages / run.cpu_seconds)
        print(f"{name:20}{pages:8}{run.seconds:10.1f}{run.cpu_seconds:9.1f}{rates[-1]:11.0f}{run.peak_megabytes:11.0f}")
    print(f"wordloom fetched {rates[0] / rates[1]:.1f} times Scrapy's pages per CPU-second.")


def words(generator: random.Random, count: int) -> list[str]:
    return ["".join(generator.choices(string.ascii_lowercase, k=generator.randint(3, 9))) for _ in range(count)]


def many_slow_hosts(binary: Path, scratch: Path) -> None:
    addresses = [f"127.1.{number // 250}.{number % 250 + 1}" for number in range(HOSTS)]
    texts = [" ".join(words(random.Random(number), 3_000)) for number in range(PAGES_PER_HOST)]

    def page(path: str) -> str:
        return f"<p>{texts[int(path[1:])]} <a href=/{(int(path[1:]) + 1) % PAGES_PER_HOST}>next</a>"

    with servers.made_up(addresses, ANSWER_SECONDS, page) as (port, arrivals):
        run = crawl(binary, scratch / "store", *(f"http://{address}:{port}/0" for address in addresses))
    # The whole process is timed, with its start and its last flush. No pause follows a host's last request.
    shortest = len(arrivals) / HOSTS * (ANSWER_SECONDS + DELAY_SECONDS) - DELAY_SECONDS
    print(
        f"{HOSTS:,} hosts that answer after {ANSWER_SECONDS} s: {total(run, 'fetched', 'page'):,} pages in "
        f"{run.seconds:.1f} s, {shortest / run.seconds:.0%} of the rate that politeness allows."
    )


def large_frontier(binary: Path, scratch: Path) -> None:
    vocabulary = words(random.Random(0), 20_000)

    def page(path: str) -> str:
        if path == "/":
            return "".join(f"<a href=/{hub}>hub</a>" for hub in range(HUBS))
        generator = random.Random(path)
        slugs = ("-".join(generator.choices(vocabulary, k=6)) for _ in range(LINKS_PER_HUB))
        links = (
            f"<a href=http://h{generator.randrange(LINKED_HOSTS)}.test/articles/{slug}.html></a>" for slug in slugs
        )
        return f"<p>{generator.choice(vocabulary)}" + "".join(links)

    with servers.made_up(["127.0.0.1"], 0, page) as (port, _):
        # The links' hosts lead to this server, and the guard refuses them, so none is looked up or fetched.
        flags = [f"http://127.0.0.1:{port}/", "--delay", "0s", "--resolve", "*.test=127.0.0.1"]
        crawl(binary, scratch / "store", *flags)
        run = crawl(binary, scratch / "store", *flags, "--scope", "web", "--max-time", "1ms")
    print(
        f"A frontier of {total(run, 'waiting'):,} URLs on {LINKED_HOSTS:,} hosts: restored in {run.seconds:.0f} s, "
        f"with a peak of {run.peak_megabytes:.0f} MB."
    )
