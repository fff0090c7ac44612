"""`metasearch` on real search programs, beside a parser written for each."""

import html
import re
import sys
import urllib.request
from collections import Counter
from pathlib import Path
from urllib.parse import quote, urljoin

from eval.search_programs import PACKAGES, PROGRAMS, Program
from eval.wordloom import Wordloom

FILES: list[str] = []
# With many results, one and none. Some are a page's title.
QUERIES = [
    *["water", "moon", "ball", "light", "heat", "memory", "sound", "salt", "earth", "players"],
    *["galileo", "yeast", "goalkeeper", "strings", "oxygen", "sea water", "solar system", "penalty area"],
    *["zeppelin", "quokka"],
]


def plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<.*?>", "", markup)).split())


def expected(program: Program, url: str) -> set[tuple[str, str]]:
    """The links and titles. A wiki may go straight to the page of that name."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
        page, end = answer.read().decode(), answer.url
    listed = {(urljoin(end, html.unescape(link)), plain(title)) for link, title in re.findall(program.result, page)}
    if end == url or "search" in end:
        return listed
    return {(end, plain(title)) for title in re.findall(r"<h1.*?>(.*?)</h1>", page)[:1]}


def measure(wordloom: Wordloom, program: Program) -> str:
    (wordloom.scratch / "program").mkdir()
    with program.serve(wordloom.scratch / "program") as home:
        wordloom.run("crawl", home, "--max-depth", "0", "--delay", "0s")
        answers = [wordloom.rows("metasearch", query, "-n", "100", "--delay", "0s") for query in QUERIES]
        engines = wordloom.rows("sql", "SELECT template, found_by FROM engines WHERE template IS NOT NULL")
        if len(engines) != 1:
            return f"{len(engines)} engines were found"
        counts = Counter[str]()
        for query, rows in zip(QUERIES, answers, strict=True):
            right = expected(program, engines[0]["template"].replace("{searchTerms}", quote(query)))
            read = {(row["url"], row["title"]) for row in rows if row["engines"] != ["store"]}
            others = {url for url, _ in read} - {url for url, _ in right}
            counts.update(results=len(right), right=len(right & read), others=len(others))
            counts.update(one=len(right) == 1, none=not right)
            if read != right:
                print(f"    {query}: missed {sorted(right - read)}, and took {sorted(read - right)}")
    return (
        f"found by {engines[0]['found_by']}; {counts['right']} of {counts['results']} results read right; "
        f"{counts['others']} other links taken; {counts['one']} queries had one result, and {counts['none']} none"
    )


def report(wordloom: Wordloom, _data: Path) -> None:
    if not all(program.installed_at.exists() for program in PROGRAMS):
        sys.exit(f"The search programs are not installed. Run: apt-get install {PACKAGES}")
    print(f"Metasearch: {len(QUERIES)} queries each. It was developed on the first three.", flush=True)
    for program in PROGRAMS:
        print(f"  {program.name}: {measure(wordloom.within(program.name), program)}", flush=True)
