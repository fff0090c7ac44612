"""Whether a site's templates improve on reading each page alone, and how near our distance between trees is to the exact one."""

import random
import statistics
import sys
from pathlib import Path

import lxml.html
from edist.ted import standard_ted
from scipy.stats import spearmanr

from eval.articles import scores
from eval.wordloom import Wordloom

FILES = ()
DOCS, PAGES, COMPARED, LARGEST_TREE = Path("/usr/share/doc"), 300, 15, 400
BETWEEN_MENUS = "//body/div[not(@class='navheader' or @class='navfooter' or @id='banner')]"
# Each package's folder, and where its generator puts the content. The product knows none of this.
SITES = {
    "python3.11-doc": ("python3.11-doc/html", "//div[@role='main']"),
    "postgresql-doc-15": ("postgresql-doc-15/html", BETWEEN_MENUS),
    "openjdk-17-doc": ("openjdk-17-doc/api", "//main"),
    "debian-handbook": ("debian-handbook/html/en-US", BETWEEN_MENUS),
}
BLOCKS = {
    "body",
    "div",
    "p",
    "li",
    "ul",
    "ol",
    "dl",
    "dt",
    "dd",
    "table",
    "tr",
    "td",
    "th",
    "pre",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "section",
    "main",
    "nav",
    "header",
    "footer",
}


def true_text(html: bytes, content: str) -> str:
    root = lxml.html.fromstring(html, parser=lxml.html.HTMLParser(encoding="utf-8"))
    for element in root.xpath("//script | //style | //button"):
        element.drop_tree()
    for element in root.iter(*BLOCKS, "br"):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return " ".join(element.text_content() for element in root.xpath(content))


def tree(html: bytes) -> tuple[list[str], list[list[int]]]:
    """Its block elements in document order, and the children of each."""
    elements = [own for own in lxml.html.fromstring(html).iter() if own.tag in BLOCKS]
    places = {element: place for place, element in enumerate(elements)}
    children: list[list[int]] = [[] for _ in elements]
    for place, element in enumerate(elements[1:], 1):
        children[next((places[own] for own in element.iterancestors() if own in places), 0)].append(place)
    return [f"{own.tag}.{own.get('class', '').partition(' ')[0]}" for own in elements], children


def load(wordloom: Wordloom) -> tuple[dict[str, bytes], dict[str, dict[str, str]]]:
    """Imports a seeded sample of each site. Returns the pages, and each site's true texts."""
    pages: dict[str, bytes] = {}
    truths: dict[str, dict[str, str]] = {}
    for number, (name, (folder, content)) in enumerate(SITES.items()):
        files, site = sorted((DOCS / folder).rglob("*.html")), wordloom.scratch / name
        if not files:
            sys.exit(f"{DOCS / folder} has no pages. Install Debian's {' '.join(SITES)}")
        site.mkdir()
        for place, file in enumerate(random.Random(1).sample(files, min(PAGES, len(files)))):
            url, html = f"http://site{number}.test/p{place}.html", file.read_bytes()
            if text := true_text(html, content).strip():
                (site / f"p{place}.html").write_bytes(html)
                pages[url], truths.setdefault(name, {})[url] = html, text
        wordloom.run("import", str(site), "--base-url", f"http://site{number}.test/")
    return pages, truths


def report(wordloom: Wordloom, _: Path) -> None:
    pages, truths = load(wordloom)
    alone = "SELECT url, read_page(url, headers, body)['text'] AS text FROM pages"
    found = {"each page alone": wordloom.rows("sql", alone)}
    for method, flags in (("--no-templates", ["--no-templates"]), ("with templates", [])):
        wordloom.run("extract", *flags)
        found[method] = wordloom.rows("sql", "SELECT url, text FROM documents")
    print(f"\n{'F1 (precision, recall)':26}" + "".join(f"{method:>24}" for method in found))
    for name, truth in truths.items():
        results = [scores({row["url"]: row["text"] for row in rows}, truth) for rows in found.values()]
        cells = [f"{f1:.3f} ({precision:.3f}, {recall:.3f})" for precision, recall, f1 in results]
        print(f"{f'{name}, {len(truth)}':26}" + "".join(f"{cell:>24}" for cell in cells))
    compare_distances(wordloom, pages, truths)


def compare_distances(wordloom: Wordloom, pages: dict[str, bytes], truths: dict[str, dict[str, str]]) -> None:
    """The exact distance is Zhang and Shasha's, over the two trees' sizes. It is too slow for large pages."""
    trees = {url: tree(html) for url, html in pages.items()}
    small = [[url for url in truth if len(trees[url][0]) <= LARGEST_TREE][:COMPARED] for truth in truths.values()]
    urls = ", ".join(f"'{url}'" for own in small for url in own)
    query = f"""
        WITH own AS (SELECT url, read_page(url, headers, body)['layout'] AS layout FROM pages WHERE url IN ({urls}))
        SELECT a.url AS a, b.url AS b, layout_distance(a.layout, b.layout) AS ours FROM own a JOIN own b ON a.url < b.url"""
    pairs = wordloom.rows("sql", "-", stdin=query)
    for pair in pairs:
        a, b = trees[pair["a"]], trees[pair["b"]]
        pair["exact"] = standard_ted(*a, *b) / (len(a[0]) + len(b[0]))
    print(f"\n{'Our distance and the exact one':34}{'pairs':>7}{'Spearman':>10}{'exact mean, near':>18}{'and far':>9}")
    within = [pair for pair in pairs if pair["a"].split("/")[2] == pair["b"].split("/")[2]]
    for name, own in (("all pages", pairs), ("within a site", within)):
        correlation = spearmanr([pair["ours"] for pair in own], [pair["exact"] for pair in own]).statistic
        near, far = (statistics.mean(p["exact"] for p in own if (p["ours"] <= 0.4) == side) for side in (True, False))
        print(f"{name:34}{len(own):7}{correlation:10.2f}{near:18.2f}{far:9.2f}")
