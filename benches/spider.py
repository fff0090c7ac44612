"""Scrapy at its fastest: it follows the links of one host, obeys robots.txt, stores nothing, and prints its count."""

import sys
from collections.abc import Iterator
from typing import Any, ClassVar
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse, Response


class Site(Spider):
    name = "site"
    start_urls = sys.argv[1:]
    seen: ClassVar[set[str]] = set(start_urls)
    pages = 0

    def parse(self, response: Response, **_: Any) -> Iterator[Request]:
        Site.pages += 1
        if isinstance(response, HtmlResponse):
            # This is far cheaper than a LinkExtractor and Scrapy's own filter of duplicates.
            for href in {href.split("#")[0] for href in response.selector.root.xpath("//a/@href")}:
                url = urljoin(response.url, href)
                if url.startswith(self.start_urls[0]) and url not in self.seen:
                    self.seen.add(url)
                    yield Request(url, dont_filter=True)


SETTINGS = {
    "LOG_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "COOKIES_ENABLED": False,
    "REFERER_ENABLED": False,
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
}
process = CrawlerProcess(SETTINGS)
process.crawl(Site)
process.start()
print(Site.pages)
