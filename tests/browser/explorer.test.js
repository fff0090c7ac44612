import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, Store, clickLine, dot, fixture, leastContrast, overlaps, spotsBeside, visit } from "./support.js";

const part = (name, condition) => ["graph", "--name", name, "--where", condition];
const demo = new Store(
  ["crawl", "--demo", "--delay", "0s"],
  ["graph"],
  part("kitchen", "host LIKE 'cooking%'"),
  part("elsewhere", "host NOT LIKE 'cooking%'"),
);
const home = await demo.serve();
const heading = (page) => page.locator("h1").textContent();

test("a search leads to neighbours, an edge, and passages with links to their pages", () =>
  visit(home, async (page) => {
    await page.getByLabel("Search a word").pressSequentially("Dough");
    await page.getByRole("option", { name: "dough", exact: true }).waitFor();
    await page.keyboard.press("Enter");
    await page.waitForURL(`${home}/word?word=dough`);
    await dot(page, "flour").locator("text").click();
    await page.waitForURL(`${home}/word?word=flour`);
    await clickLine(page, "flour", "dough");
    await page.waitForURL(`${home}/edge?a=dough&b=flour`);
    const marked = await page.locator("blockquote").first().locator("mark").allTextContents();
    assert.ok(marked.includes("dough") && marked.includes("flour"), String(marked));
    assert.match(await page.locator(".source a").first().getAttribute("href"), /^http:\/\/cooking\.demo\.test\//);
    await page.goBack();
    assert.equal(await heading(page), "flour");

    await page.getByLabel("Search a word").fill("telescpoe");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "telescope" }).click();
    await page.waitForURL(`${home}/word?word=telescope`);
  }));

test("a misspelt beginning is suggested, the box keeps its text, and a word offers the longer ones", () =>
  visit(home, async (page) => {
    const box = page.getByLabel("Search a word");
    await box.fill("telezco");
    await page.getByRole("option", { name: "telescope" }).waitFor();
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await page.waitForURL(`${home}/word?word=telescope`);
    assert.equal(await box.inputValue(), "telescope");
    await box.fill("goa");
    await page.getByRole("option", { name: "goal", exact: true }).click();
    await page.locator(".longer").getByRole("link", { name: "goalkeeper" }).click();
    await page.waitForURL(`${home}/word?word=goalkeeper`);
  }));

test("on a phone a word's drawing shows whole and takes a tap, and it and the timeline can be read", () =>
  visit(
    `${home}/word?word=dough`,
    async (page) => {
      const leastHeight = (selector) =>
        page.locator(selector).evaluateAll((texts) => Math.min(...texts.map((text) => text.getBoundingClientRect().height)));
      assert.deepEqual(await overlaps(page), []);
      assert.ok((await leastHeight(".dot text")) >= 11);
      await page.locator(".canvas").scrollIntoViewIfNeeded();
      for (let step = 0; step < 3; step++) await page.getByRole("button", { name: "Zoom in" }).click();
      const [{ x, y, name }] = await spotsBeside(page, 3, { clearance: 20 });
      await page.touchscreen.tap(x, y);
      await page.waitForURL(`${home}/edge?${new URLSearchParams(name.split(" – ").map((word, end) => ["ab"[end], word]))}`);
      await page.goto(`${home}/timeline?a=salt&b=water`);
      assert.equal(await page.locator(".plot:visible").count(), 1);
      assert.ok((await leastHeight(".plot:visible text")) >= 11);
    },
    PHONE,
  ));

test("the keyboard alone reaches the evidence", () =>
  visit(home, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("goal\n");
    await page.waitForURL(/word=goal/);
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    const linksBefore = await page.locator("main a").evaluateAll((links) => links.findIndex((link) => link.textContent === "passages"));
    for (const key of [...Array(linksBefore + 1).fill("Tab"), "Enter"]) await page.keyboard.press(key);
    await page.waitForURL(`${home}/edge?a=goal&b=ball`);
    assert.ok((await page.locator("blockquote").count()) > 1);
  }));

test("communities can be browsed, and a chosen snapshot stays chosen", () =>
  visit(home, async (page) => {
    await page.getByRole("link", { name: "Communities" }).click();
    await page.getByRole("heading", { name: /sauce/ }).getByRole("link").click();
    await page.locator(".words").getByRole("link", { name: "sauce", exact: true }).click();
    await page.getByLabel("Snapshot").selectOption("kitchen");
    await page.getByRole("button", { name: "Switch" }).click();
    await page.waitForURL(`${home}/word?word=sauce&snapshot=kitchen`);
    assert.match(await page.locator("figcaption").textContent(), /10 documents \(kitchen\)/);
    await page.getByRole("link", { name: /^Passages with/ }).first().click();
    await page.waitForURL(/\/edge\?.*&snapshot=kitchen$/);
    await page.getByRole("link", { name: "Follow them over time" }).click();
    await page.waitForURL(/\/timeline/);
    assert.equal(await page.locator(".plot:visible .column").count(), 3);
  }));

test("a change leads to its passages", () =>
  visit(home, async (page) => {
    await page.getByRole("link", { name: "Changes" }).click();
    await page.getByLabel("From").selectOption("elsewhere");
    await page.getByLabel(/^To/).selectOption("kitchen");
    await page.getByRole("button", { name: "Compare" }).click({ timeout: 120_000 });
    await page.locator(".changes a").first().click();
    await page.waitForURL(/\/edge\?.*&snapshot=kitchen$/);
    assert.ok((await page.locator("blockquote").count()) > 1);
  }));

test("lists have pages, Back restores the choices, and the drawing's search leads on", () =>
  visit(`${home}/community?id=1&n=20`, async (page) => {
    const first = await page.locator(".words a").first().textContent();
    assert.match(await page.locator(".pager").textContent(), /1 to 20 of \d+ words/);
    await page.getByLabel("Snapshot").selectOption("kitchen");
    await page.getByRole("slider").press("End");
    const least = await page.locator(".strength output").textContent();
    await page.getByRole("link", { name: "Next" }).click();
    await page.waitForURL(/page=2/);
    assert.notEqual(await page.locator(".words a").first().textContent(), first);
    await page.goBack();
    assert.notEqual(await page.getByLabel("Snapshot").inputValue(), "kitchen");
    assert.equal(await page.locator(".strength output").textContent(), least);

    await page.goto(`${home}/edge?a=goal&b=ball&n=2&page=2`);
    assert.match(await page.locator(".pager").textContent(), /3 to 4 of \d+ pages/);
    await page.goto(`${home}/word?word=dough`);
    await page.getByLabel("Find in the drawing").fill("telescopes");
    await page.keyboard.press("Enter");
    await page.waitForURL(`${home}/word?word=telescope`);
  }));

const views = ["/", "/word?word=dough", "/edge?a=dough&b=flour", "/communities", "/community?id=1", "/timeline?a=salt&b=water", "/changes"];
for (const colorScheme of ["light", "dark"]) {
  test(`every view fits a narrow screen and can be read in ${colorScheme} mode`, () =>
    visit(
      home,
      async (page) => {
        for (const view of views) {
          await page.goto(home + view);
          assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
          assert.ok((await leastContrast(page, "h1, a, .note, td, th")) > 4.5, view);
          const red = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
          assert.equal(red < 128, colorScheme === "dark");
        }
      },
      { colorScheme, viewport: { width: 340, height: 700 } },
    ));
}

test("hostile words and passages are shown and not run, even without the server's policy", async () => {
  const hostile = await new Store(["import", fixture("hostile.jsonl")], ["graph"], ["graph", "--per", "month"]).serve();
  const word = '"><img src=x onerror=alert(2)>';
  const own = encodeURIComponent(word);
  const steps = async (page) => {
    await page.getByLabel("Search a word").fill(word);
    await page.keyboard.press("Enter");
    await page.waitForURL(/\/word/);
    assert.equal(await heading(page), word);
    const views = ["/", "/communities", "/community?id=1", `/search?q=x${own}y`, `/timeline?a=moon&b=${own}`];
    for (const view of [...views, `/changes?old=2026-01&new=2026-02&around=${own}`, "/edge?a=moon&b=tide"]) {
      await page.goto(hostile + view);
      assert.match(await page.locator("main").textContent(), /<img src=x onerror|<script>alert/, view);
      assert.equal(await page.locator("img, main script, [onload], [onmouseover]").count(), 0, view);
      const links = await page.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")));
      assert.deepEqual(links.filter((link) => !/^(\/|#|https:\/\/example\.org\/)/.test(link)), [], view);
    }
    assert.match(await page.locator("main").textContent(), /javascript:alert\(3\)/);
  };
  await visit(hostile, steps, { bypassCSP: true });
});
