"""Scrapy at its fastest: it follows the links of one host, and obeys robots.txt. As a program it stores nothing."""

import sys
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response

SETTINGS = {
    "LOG_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "COOKIES_ENABLED": False,
    "REFERER_ENABLED": False,
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
}


def crawl(root: str, keep: Callable[[Response], object]) -> None:
    seen = {root}

    class Site(Spider):
        name = "site"

        def parse(self, response: Response, **_: Any) -> Iterator[Request]:
            keep(response)
            if isinstance(response, HtmlResponse):
                # This is far cheaper than a LinkExtractor and Scrapy's own filter of duplicates.
                for href in {href.split("#")[0] for href in response.selector.root.xpath("//a/@href")}:
                    url = urljoin(response.url, href)
                    if url.startswith(root) and url not in seen:
                        seen.add(url)
                        yield Request(url, dont_filter=True)

    process = CrawlerProcess(SETTINGS)
    process.crawl(Site, start_urls=[root])
    process.start()


if __name__ == "__main__":
    fetched: list[str] = []
    crawl(sys.argv[1], lambda response: fetched.append(response.url))
    print(len(fetched))
