"""From a site to its count graph with Scrapy, trafilatura, yake and DuckDB: `stack URL FOLDER`.

A pool of processes reads the pages while the crawl goes on, so that every core works.
"""

import multiprocessing
import re
import sys
from pathlib import Path
from urllib.parse import urldefrag, urljoin

import pyarrow
import trafilatura
import yake
from pyarrow import parquet
from scrapy.http import HtmlResponse, Response

from benches.peers import count_graph, spider

NO_INDEX = re.compile(rb"<meta[^>]*noindex", re.IGNORECASE)
# Single words and no search for near-duplicates are the cheapest that it can do.
KEYWORDS = yake.KeywordExtractor(lan="en", n=1, top=100, dedup_lim=1.0)


def read(url: str, html: bytes) -> tuple[str, set[str], set[str]]:
    """The page's keywords, and the links of its main content."""
    page = trafilatura.bare_extraction(html, fast=True, include_links=True, include_comments=False)
    if page is None or isinstance(page, dict):
        return url, set(), set()
    text = "\n".join("".join(map(str, block.itertext())) for block in page.body)
    links = {urldefrag(urljoin(url, link.get("target", ""))).url for link in page.body.iter("ref")}
    return url, {word.lower() for word, _ in KEYWORDS.extract_keywords(text)}, links - {url}


def main(root: str, folder: Path) -> None:
    with multiprocessing.Pool() as pool:
        waiting = []

        def keep(response: Response) -> None:
            if isinstance(response, HtmlResponse) and not NO_INDEX.search(response.body):
                waiting.append(pool.apply_async(read, (response.url, response.body)))

        spider.crawl(root, keep)
        pages = [result.get() for result in waiting]
    keywords = [{"url": url, "keyword": word} for url, words, _ in pages for word in words]
    links = [{"source_url": url, "target_url": link} for url, _, targets in pages for link in targets]
    parquet.write_table(pyarrow.Table.from_pylist(keywords), folder / "kw.parquet")
    # A small site may have no links to take the columns from.
    columns = pyarrow.schema({"source_url": pyarrow.string(), "target_url": pyarrow.string()})
    parquet.write_table(pyarrow.Table.from_pylist(links, columns), folder / "ln.parquet")
    count_graph.with_duckdb(folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
