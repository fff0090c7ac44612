"""Public test feeds, against the values that they state and beside feedparser."""

import calendar
import json
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import feedparser
import lxml.html

from eval.cases import Case, data_files, evaluate
from eval.wordloom import Wordloom

FEEDS = "formats/feeds"
BASE = "http://feeds.test/"
NOT_KEPT = "it is about a detail that we do not keep, such as rights, contributors or a text's language"

REASONS = {
    r".*/rss_2.0_(ilmessaggero|nbcny).xml": "the peer reads no Italian date and no PM, and we do",
    r".*/entry_link_(no_href_link_priority|rel_enclosure_no_href).xml": "we give the stated link, and the peer does not",
    r".*/entry_(created|updated)_multiple_values.xml": "of two dates we take the first, and the file asks for the last",
    r".*/atom/\w+_base64(_2)?.xml": "we give the text of the HTML that the file asks for",
    r".*/entry_content_div_escaped_markup.xml": "in inline markup we take escaped tags for text",
    r".*/cdf_item_abstract_xml_base.xml": "we do not read the Channel Definition Format of 1997",
    r".*/entity_in_doctype.xml": "we expand no entity that a document declares, since those can grow without end",
    r".*/item_category_image.xml": "the peer takes a picture's title for the item's",
    r".*/http_content_language_entry_title_inherit_2.xml": "the peer takes the id `1` for a link",
}

# The expressions of an `Expect:` comment that are about something that we keep.
KEPT = {
    "title": r"feed\['title'\]|feed\['title_detail'\]\['value'\]",
    "language": r"feed\['language'\]",
    "item title": r"entries\[0\]\['title'\]|entries\[0\]\['title_detail'\]\['value'\]",
    "item url": r"entries\[0\]\['link'\]",
    "item id": r"entries\[0\]\['(id|guid)'\]",
    "item html": r"entries\[0\]\['(summary|description)'\]|entries\[0\]\['content'\]\[0\]\['value'\]",
    "item author": r"entries\[0\]\['author_detail'\]\['name'\]",
    "item published": r"entries\[0\]\['(published|updated|created)_parsed'\]",
}


def words(html: str | None) -> str:
    """Markup and spacing aside, since feedparser gives HTML where we give text."""
    root = lxml.html.fragment_fromstring(re.sub(r"[\x00-\x08\x0b-\x1f]", "", html or ""), create_parent=True)
    for unseen in root.xpath("//script|//style"):
        unseen.drop_tree()
    return "".join(root.text_content().split())


def address(link: str | None) -> str | None:
    """Without the differences that name the same page."""
    parts = urlsplit(unquote(link or ""))
    return f"{parts.netloc.lower()}{parts.path or '/'}?{parts.query}" if parts.scheme.startswith("http") else None


def ours(feed: dict[str, Any] | None) -> list[dict[str, object]]:
    def fields(item: dict[str, Any]) -> dict[str, object]:
        date = item.get("published") or item.get("updated")
        time = date and int(datetime.fromisoformat(date).timestamp())
        own = {"item title": "".join((item.get("title") or "").split()), "item html": words(item.get("html"))}
        return own | {
            "item published": time,
            "item url": address(item.get("url")),
            "item id": item.get("id"),
            "item author": item.get("author"),
        }

    head = {"title": "".join((feed["title"] or "").split()), "language": feed["language"]} if feed else {}
    return [head | fields(item) for item in (feed and feed["items"]) or [{}]]


def theirs(feed: Any) -> list[dict[str, object]]:
    def title(own: Any) -> str:
        is_html = "html" in own.get("title_detail", {}).get("type", "")
        return words(own.get("title")) if is_html else "".join(own.get("title", "").split())

    def fields(item: Any) -> dict[str, object]:
        body = (item.get("content") or [item.get("summary_detail", {})])[0]
        time = next(
            filter(None, (dict.get(item, f"{name}_parsed") for name in ("published", "created", "updated"))), None
        )
        link = urljoin(BASE, item["link"]) if item.get("link") else ""
        return {
            "item title": title(item),
            "item html": words(body["value"])
            if "html" in body.get("type", "")
            else "".join(body.get("value", "").split()),
            "item published": time and calendar.timegm(time),
            "item url": address(link),
            "item id": item.get("id"),
            "item author": item.get("author_detail", {}).get("name"),
        }

    head = {"title": title(feed.feed), "language": feed.feed.get("language")}
    return [head | fields(item) for item in feed.entries or [{}]]


def cases(wordloom: Wordloom, data: Path) -> Iterator[Case]:
    """feedparser meets its own files' `Expect:` comments, so it stands for them, with markup and dates made comparable."""
    paths = [path for path in data_files(data / FEEDS) if "LICENSE" not in path.name]
    bodies = [path.read_bytes() for path in paths]
    named = (re.search(rb"Header: +Content-type: (.*)", body, re.IGNORECASE) for body in bodies)
    kinds = [found[1].decode().strip() if found else "application/xml" for found in named]
    call = f"read_feed('{BASE}', [named_struct('name', 'content-type', 'value', column2)], column3)"
    read = evaluate(wordloom, call, list(zip(kinds, bodies, strict=True)))
    for path, body, kind, feed in zip(paths, bodies, kinds, read, strict=True):
        name = str(path.relative_to(data / FEEDS))
        if path.suffix == ".json":
            items = json.loads(body)["items"]
            yield Case(name, [address(own["url"]) for own in feed["items"]], [address(own.get("url")) for own in items])
            continue
        peer = feedparser.parse(body, response_headers={"content-type": kind}, sanitize_html=False)
        comment = re.search(r"Expect: +(.*)", body.decode(peer.encoding or "utf-8", "replace"))
        stated = [field for field, form in KEPT.items() if comment and re.search(f"({form}) ==", comment[1])]
        compared = stated or ["title", "item title", "item url", "item published"]
        found, expected = (
            [[own.get(field) or None for field in compared] for own in side] for side in (ours(feed), theirs(peer))
        )
        is_aside = comment and not stated and not re.search(r"^1$|encoding ==|version ==", comment[1].strip())
        yield Case(name, [feed is not None, found], [True, expected], NOT_KEPT if is_aside else None)
