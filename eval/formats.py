"""Runs public test files of the web's formats through wordloom, against their stated results or a peer's."""

import gzip
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree import ElementTree

import webencodings
from protego import Protego
from warcio.archiveiterator import ArchiveIterator

from eval import feeds
from eval.cases import Case, data_files, evaluate
from eval.wordloom import Wordloom

FILES = ROBOTS, SITEMAPS, WARC, ENCODINGS, _ = (
    "formats/robots",
    "formats/sitemaps",
    "formats/warc",
    "formats/html-encoding",
    feeds.FEEDS,
)

ESCAPES = "the case follows a draft; RFC 9309 (2.2.2) compares paths after escaping both alike"
SLIPS = "we read a misspelt directive as it was meant, and the peer does not"
GROUPS = "the peer ends a group at Crawl-delay or the like; RFC 9309 (2.2.4) does not"
LONGEST = "`Disallow: /*` is longer than `Allow: /`, and by RFC 9309 (2.2.2) the longest match decides"
# Each case in which we differ on purpose, by a pattern for its name.
REASONS = {
    r"non-ascii-paths.* http://foo.bar/foo/bar/(ツ|baz)$": ESCAPES,
    r"directive-typos-robots.txt bot\d http://h/(desallow|useg-agent)/$": SLIPS,
    r"(crawl-delay|extensions)-group-merging.txt mybot http://h/(private|login)/$": GROUPS,
    r"precedence-of-rules.txt wget http://h/$": LONGEST,
    **feeds.REASONS,
}


def robots_expectations(wordloom: Wordloom, data: Path) -> Iterator[Case]:
    lines = (data / ROBOTS / "google/cases.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if not case["google_specific"]]
    rows = [(bytes.fromhex(case["robots_hex"]), case["agent"], case["url"]) for case in cases]
    for case, found in zip(cases, evaluate(wordloom, "robots_allow(column2, column3, column4)", rows), strict=True):
        yield Case(f"{case['file']} {case['agent']} {case['url']}", found, case["allowed"])


def robots_files(wordloom: Wordloom, data: Path) -> Iterator[Case]:
    """Asks, for agents that a file names, about the paths that it names."""
    for path in data_files(data / ROBOTS / "crawler-commons"):
        body = path.read_bytes()
        text = body.decode("utf-16" if body[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
        agents = ["wordloom", *dict.fromkeys(re.findall(r"(?im)^use.{1,3}gent[ :]+([\w-]+)\s*$", text))][:5]
        named = dict.fromkeys(re.findall(r"(?im)^\w*low[ :]+(/[^\s#]*)", text))
        urls = ["http://h/", *(f"http://h{rule.replace('*', 'x').rstrip('$')}" for rule in list(named)[:30])]
        asked = [(body, agent, url) for agent in agents for url in dict.fromkeys(urls)]
        answers = evaluate(wordloom, "robots_allow(column2, column3, column4)", asked)
        for (_, agent, url), found in zip(asked, answers, strict=True):
            yield Case(f"{path.name} {agent} {url}", found, Protego.parse(text).can_fetch(url, agent))


def sitemap_entries(body: bytes) -> list[str]:
    """By a strict XML parser."""
    text = (gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body).decode("utf-8-sig").strip()
    if not text.startswith("<"):
        return text.split()
    entries = [entry for entry in ElementTree.fromstring(text) if re.search(r"\b(url|sitemap|entry)$", entry.tag)]
    places = [next(iter(entry.findall("{*}loc") or entry.findall("{*}link")), entry) for entry in entries]
    return [place.get("href") or (place.text or "").strip() for place in places]


def sitemaps(wordloom: Wordloom, data: Path) -> Iterator[Case]:
    for path in data_files(data / SITEMAPS):
        [found] = evaluate(wordloom, "sitemap_entries(column2)", [[path.read_bytes()]])
        yield Case(path.name, found, sitemap_entries(path.read_bytes()))


def archive_rows(path: Path) -> list[tuple[str, datetime, int, str]]:
    """By warcio."""
    rows = []
    with path.open("rb") as stream:
        for record in ArchiveIterator(stream, arc2warc=True):
            if record.rec_type in ("response", "resource", "conversion"):
                url, date = (record.rec_headers[name] for name in ("WARC-Target-URI", "WARC-Date"))
                status = int(record.http_headers.get_statuscode()) if record.http_headers else 200
                digest = "sha256:" + hashlib.sha256(record.content_stream().read()).hexdigest()
                rows.append((quote(unquote(url)), datetime.fromisoformat(date), status, digest))
    return sorted(set(rows))


def archives(wordloom: Wordloom, data: Path) -> Iterator[Case]:
    for number, path in enumerate(data_files(data / WARC)):
        own = Wordloom(wordloom.binary, wordloom.scratch / str(number))
        # An archive without pages fails to import, and leaves an empty store.
        own.run("import", str(path), may_fail=True)
        rows = own.rows("sql", "SELECT url, fetch_time, status, content_digest FROM pages")
        found = [
            (quote(unquote(url)), datetime.fromisoformat(time), status, digest)
            for url, time, status, digest in (row.values() for row in rows)
        ]
        yield Case(path.name, sorted(found), archive_rows(path))


def encodings(wordloom: Wordloom, data: Path) -> Iterator[Case]:
    for path in sorted((data / ENCODINGS).glob("*.dat")):
        cases = re.findall(rb"(?ms)^#data\n(.*?)\n#encoding\n(\S+)", path.read_bytes())
        # A browser that finds no declaration is expected to use windows-1252.
        found = evaluate(wordloom, "coalesce(declared_charset(column2), 'windows-1252')", [case[:1] for case in cases])
        for number, ((_, label), name) in enumerate(zip(cases, found, strict=True), 1):
            yield Case(f"{path.name} {number}", name.lower(), webencodings.lookup(label.decode()).name)
    for path in data_files(data / ENCODINGS / "chardet"):
        text = "read_page('http://h/', [named_struct('name', 'content-type', 'value', 'text/plain')], column2)['text']"
        [decoded] = evaluate(wordloom, text, [[path.read_bytes()]])
        expected = path.read_bytes().decode(path.stem.removeprefix("test_"))
        yield Case(path.name, list(filter(str.isalpha, decoded)), list(filter(str.isalpha, expected)))


def report(wordloom: Wordloom, data: Path) -> int:
    """Returns the number of cases that are wrong with no stated reason."""
    wordloom.run("import", "/dev/stdin", stdin='{"url": "a", "text": "Queries need a store."}')
    suites = {
        "robots.txt, Google's cases": robots_expectations,
        "robots.txt, beside Protego": robots_files,
        "sitemaps, beside ElementTree": sitemaps,
        "archives, beside warcio": archives,
        "encodings, html5lib's cases": encodings,
        "feeds, beside feedparser": feeds.cases,
    }
    print(f"{'Formats':34}{'cases':>7}{'right':>7}{'reason':>8}{'wrong':>7}")
    failures = 0
    for title, suite in suites.items():
        cases = list(suite(wordloom, data))
        others = [case for case in cases if case.found != case.expected]
        reasons = [next((why for name, why in REASONS.items() if re.match(name, c.name)), None) for c in others]
        wrong = reasons.count(None) if cases else 1
        print(f"{title:34}{len(cases):7}{len(cases) - len(others):7}{len(others) - reasons.count(None):8}{wrong:7}")
        for case, reason in zip(others, reasons, strict=True):
            print(f"  {case.name}: {reason or f'WRONG: got {case.found!r:.300}, and not {case.expected!r:.300}'}")
        for aside, files in Counter(case.aside for case in cases if case.aside).items():
            print(f"  In {files} files only titles, links and dates are compared: {aside}")
        failures += wrong
    return failures
