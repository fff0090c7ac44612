import assert from "node:assert/strict";
import { test } from "node:test";

import { Store, fixture, leastContrast, visit } from "./support.js";

const home = await new Store(["news", "poll", "--demo"], ["news", "build"]).serve();

test("the front page tells each event once, and a story lists its reports and their copies", () =>
  visit(home, async (page) => {
    assert.equal(page.url(), `${home}/news`);
    assert.match(await page.locator(".notice").textContent(), /invented/);
    const headlines = await page.locator(".stories h2").allTextContents();
    assert.equal(headlines.length, 5);
    assert.match(headlines[0], /Maren|Skarvik/);
    await page.getByRole("button", { name: "Find", exact: true }).last().focus();
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await page.waitForURL(/\/story\?id=\d+$/);
    assert.match(await page.locator("main").textContent(), /5 articles from 5 sources/);
    const links = (selector) => page.locator(selector).evaluateAll((links) => links.map((link) => link.hostname.split(".")[0]));
    assert.deepEqual(await links("h2 a"), ["invented-wire", "made-up-courier", "imaginary-gazette"]);
    assert.deepEqual(await links(".copies a"), ["fictional-post", "pretend-herald"]);
  }));

test("a search finds a phrase, and leads to its story", () =>
  visit(`${home}/news`, async (page) => {
    await page.getByLabel("Words, or a phrase in quotes").fill('"ferry maren"');
    await page.getByLabel("Source").fill("pretend-herald.demo.test");
    await page.keyboard.press("Enter");
    await page.waitForURL(/\/news\?q=/);
    assert.equal(await page.getByLabel("Source").inputValue(), "pretend-herald.demo.test");
    await page.locator("h2 a").first().click();
    assert.match(await page.locator(":target").textContent(), /pretend-herald/);
    assert.match(await page.locator("h1").textContent(), /Maren|Skarvik/);
  }));

test("it fits a narrow screen and can be read in the dark", () =>
  visit(
    `${home}/news`,
    async (page) => {
      for (const view of ["/news", "/story?id=1"]) {
        await page.goto(home + view);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
        assert.ok((await leastContrast(page, "h1, a, p")) > 4.5, view);
      }
    },
    { colorScheme: "dark", viewport: { width: 340, height: 700 } },
  ));

test("hostile articles are shown and not run, on the pages and in the Atom feed", async () => {
  const hostile = await new Store(["import", fixture("hostile.jsonl")], ["news", "build"]).serve();
  const steps = async (page) => {
    for (const view of ["/story?id=1", "/news?q=svg%20%22%3E", "/news"]) {
      await page.goto(hostile + view);
      assert.match(await page.locator("main").textContent(), /<svg onload=alert\(9\)>/, view);
      assert.equal(await page.locator("img, main script, svg, [onmouseover], .notice").count(), 0, view);
      const links = await page.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
      assert.deepEqual(links.filter((link) => !/^(\/|#|https:\/\/example\.org\/)/.test(link)), [], view);
    }
    const feed = await (await fetch(`${hostile}/news.atom`)).text();
    const titles = await page.evaluate((feed) => {
      const document = new DOMParser().parseFromString(feed, "application/xml");
      return document.querySelector("parsererror") ? [] : [...document.querySelectorAll("entry > title")].map((title) => title.textContent);
    }, feed);
    assert.deepEqual(titles, await page.locator(".stories h2").allTextContents());
  };
  await visit(`${hostile}/news`, steps, { bypassCSP: true });
});
