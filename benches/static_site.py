"""Writes the Wikispeedia articles as a static site, with their own text and links."""

import argparse
import hashlib
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote

from eval import wikispeedia
from eval.wikispeedia import Article

LINKS_PER_LIST = 250
LONG_WORD = re.compile(r"[A-Za-z]{6,}")
# One for each copy after the first. English has no such endings, so none is folded away as an inflection.
ENDINGS = [f"z{letter}" for letter in "bcfjkmpvw"]
MAX_COPIES = len(ENDINGS) + 1

# Some text, and the article that it links to, if any.
Piece = tuple[str, str | None]


def page(title: str, content: str, head: str = "") -> str:
    """The menu and the footer are there for an extractor to leave out."""
    return (
        f'<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8">{head}<title>{escape(title)}</title></head>\n'
        '<body>\n<div id="masthead"><a href="/index.html">All articles</a> · An encyclopedia for benchmarks</div>\n'
        f'<div id="text">\n<h1>{escape(title)}</h1>\n{content}\n</div>\n'
        '<div id="colophon">Text by the authors of Wikipedia, under the GNU Free Documentation License</div>\n'
        "</body>\n</html>\n"
    )


def place_links(paragraphs: list[str], targets: list[str]) -> list[list[Piece]]:
    """The data does not say where a link stood, so it goes on the first words that spell its target's title.

    Any other link becomes an arrow after the longest paragraph, which every extractor keeps.
    """
    waiting: defaultdict[str, list[str]] = defaultdict(list)
    for target in targets:
        waiting[target.lower().split("_")[0]].append(target)

    def link_up(paragraph: str) -> list[Piece]:
        words, lowered = paragraph.split(" "), paragraph.lower().split(" ")
        pieces: list[Piece] = []
        taken = 0
        for place in [place for place, word in enumerate(lowered) if word in waiting]:
            for target in waiting[lowered[place]]:
                title = target.lower().split("_")
                if place >= taken and lowered[place : place + len(title)] == title:
                    pieces.append((" ".join(words[taken:place]), None))
                    taken = place + len(title)
                    pieces.append((" ".join(words[place:taken]), target))
                    waiting[lowered[place]].remove(target)
                    break
        pieces.append((" ".join(words[taken:]), None))
        return [piece for piece in pieces if piece[0]]

    linked = [link_up(paragraph) for paragraph in paragraphs]
    longest = linked[paragraphs.index(max(paragraphs, key=len))]
    longest.extend(("→", target) for unplaced in waiting.values() for target in unplaced)
    return linked


def spelling_of(copy: int) -> Callable[[str], str]:
    """A later copy gives its own ending to a random half of the long words.

    Plain copies would be dropped as duplicates, and would add no words to the graph.
    """
    if copy == 0:
        return lambda text: text
    ending = ENDINGS[copy - 1]

    @cache
    def respelt(word: str) -> str:
        is_drawn = hashlib.sha256(f"{word.lower()} {ending}".encode()).digest()[0] < 128
        return word + ending if is_drawn else word

    return lambda text: LONG_WORD.sub(lambda word: respelt(word[0]), text)


def as_html(paragraphs: list[list[Piece]], spell: Callable[[str], str]) -> str:
    def markup(text: str, target: str | None) -> str:
        shown = escape(spell(text), quote=False)
        return f'<a href="{quote(target)}.html">{shown}</a>' if target else shown

    return "\n".join(f"<p>{' '.join(markup(*piece) for piece in pieces)}</p>" for pieces in paragraphs)


def write_list(file: Path, paths: Iterable[str]) -> None:
    """A crawler follows a list's links, and `noindex` keeps the list itself out of the graph."""
    items = "\n".join(f'<li><a href="/{quote(path)}">{escape(path)}</a></li>' for path in paths)
    file.write_text(page("All articles", f"<ol>\n{items}\n</ol>", '<meta name="robots" content="noindex">'), "utf-8")


def write_site(articles: list[Article], site: Path, copies: int) -> int:
    """Returns the number of article pages. Links stay within their copy."""
    names = {article.name for article in articles}
    spellings = {f"copy{copy}": spelling_of(copy) for copy in range(copies)}
    for folder in spellings:
        (site / folder).mkdir(parents=True, exist_ok=True)
    paths = []
    for article in articles:
        paragraphs = place_links(article.paragraphs or [article.title], [own for own in article.links if own in names])
        for folder, spell in spellings.items():
            paths.append(f"{folder}/{article.name}.html")
            (site / paths[-1]).write_text(page(article.title, as_html(paragraphs, spell)), "utf-8")
    paths.sort()
    parts = [paths[first : first + LINKS_PER_LIST] for first in range(0, len(paths), LINKS_PER_LIST)]
    lists = {f"list{number}.html": part for number, part in enumerate(parts)}
    for name, listed in (lists | {"index.html": list(lists)}).items():
        write_list(site / name, listed)
    return len(paths)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.static_site", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets that docs/performance.md describes")
    parser.add_argument("site", type=Path, help="the folder to write")
    parser.add_argument("--copies", type=int, choices=range(1, MAX_COPIES + 1), default=1)
    parser.add_argument("--articles", type=positive, metavar="N", help="use N articles, the same ones each time")
    arguments = parser.parse_args()
    articles = wikispeedia.read(arguments.data)
    if arguments.articles and arguments.articles < len(articles):
        articles = random.Random(1).sample(articles, arguments.articles)
    print(f"Wrote {write_site(articles, arguments.site, arguments.copies):,} articles to {arguments.site}.")


if __name__ == "__main__":
    main()
