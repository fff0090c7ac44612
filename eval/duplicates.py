"""Whether copies of real articles are found, with edits and in other sites' pages, beside exact comparison."""

import html
import json
import random
from pathlib import Path

from eval import bbc
from eval.articles import windows
from eval.wordloom import Wordloom

FILES = (bbc.ARCHIVE,)
COPIED, SITES = 150, 20


def unlike_each_other(texts: list[str]) -> list[str]:
    """The set has updated versions of its own articles, which are neither plainly copies nor plainly not."""
    kept: list[tuple[str, set[tuple[str, ...]]]] = []
    for text in texts:
        own = set(windows(text.lower()))
        if all(4 * len(own & other) < len(own | other) for _, other in kept):
            kept.append((text, own))
    return [text for text, _ in kept]


def edited(text: str, dice: random.Random) -> list[str]:
    """As a desk treats a wire report: up to one word in twenty is changed, and half the time up to a fifth is cut."""
    words = text.split(" ")
    for place in dice.sample(range(len(words)), dice.randrange(len(words) // 20 + 1)):
        words[place] = dice.choice(["reportedly", "some", "local", "earlier"])
    kept = len(words) - dice.choice([0, dice.randrange(len(words) // 5 + 1)])
    return [paragraph for paragraph in " ".join(words[:kept]).split("\n") if paragraph.strip()]


def page(site: int, paragraphs: list[str], others: list[str]) -> str:
    body = "".join(f"<p>{html.escape(paragraph)}" for paragraph in paragraphs)
    teasers = "".join(f"<li><a href=/{number}>{html.escape(text[:50])}</a>" for number, text in enumerate(others))
    plea = f"<p>Outlet {site} depends on readers like you. Please give {site + 1} pounds a month to keep it open."
    return f"<nav><a href=/>Outlet {site}</a></nav><div class=c{site}>{body}{plea}</div><ul>{teasers}</ul>"


def report(wordloom: Wordloom, data: Path) -> None:
    dice = random.Random(1)
    texts = unlike_each_other([own["text"] for own in bbc.read(data)[1]])
    versions = [(number, 0, [line for line in text.split("\n") if line.strip()]) for number, text in enumerate(texts)]
    for number in dice.sample(range(len(texts)), COPIED):
        versions += [(number, copy, edited(texts[number], dice)) for copy in range(1, dice.randint(2, 4))]
    lines = []
    for number, copy, paragraphs in versions:
        site = (number + copy) % SITES
        record = {"url": f"https://outlet{site}.test/{number}/{copy}", "published": f"2026-03-01T0{copy}:00:00Z"}
        lines.append(json.dumps(record | {"html": page(site, paragraphs, dice.sample(texts, 5))}))
    wordloom.run("import", "/dev/stdin", stdin="\n".join(lines))
    wordloom.run("news", "build")

    rows = wordloom.rows("sql", "SELECT url, text, duplicate_of FROM articles ORDER BY published, url")
    firsts: dict[str, str] = {}
    methods = {
        "wordloom": {row["url"]: row["duplicate_of"] for row in rows if row["duplicate_of"]},
        "equal text": {
            row["url"]: firsts[row["text"]] for row in rows if firsts.setdefault(row["text"], row["url"]) != row["url"]
        },
    }
    copies = len(versions) - len(texts)
    print(f"\n{f'{copies} copies among {len(versions)} articles':34}{'precision':>10}{'recall':>8}")
    for name, found in methods.items():
        right = sum(original.endswith(f"/{url.split('/')[3]}/0") for url, original in found.items())
        print(f"{name:34}{right / len(found) if found else 1:10.3f}{right / copies:8.3f}")
