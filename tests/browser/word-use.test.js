import assert from "node:assert/strict";
import { test } from "node:test";

import { Store, fixture, leastContrast, visit } from "./support.js";

const home = await new Store(["import", fixture("../../examples/dispatches.csv")], ["extract"]).serve();
const status = (page) => page.getByRole("status").textContent();
const show = (page) => Promise.all([page.waitForNavigation(), page.getByRole("button", { name: "Show" }).click()]);

/** Follows a count, and checks that it leads to so many lines. */
async function followCount(page, link) {
  const count = await link.textContent();
  await link.click();
  await page.waitForURL(/\/concordance/);
  assert.match(await status(page), new RegExp(` has ${count} uses? `));
}

test("a chart by month leads to the lines behind a figure, with their matches in one column", () =>
  visit(home, async (page) => {
    await page.getByLabel("Words", { exact: true }).fill("drought, harvest, strike");
    await page.getByLabel("By").fill("month");
    await page.getByLabel("Where").fill("country <> 'Chile'");
    await show(page);
    assert.deepEqual(await page.locator(".plot .key text").allTextContents(), ["drought", "harvest", "strike"]);
    assert.equal(await page.locator(".plot .point").count(), 18);
    await followCount(page, page.getByRole("row", { name: /drought 2026-06/ }).getByRole("link"));
    const lefts = await page.locator("td.match").evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().left));
    assert.ok(lefts.length > 5 && new Set(lefts).size === 1);
    await page.locator("td.note a").first().click();
    await page.waitForURL(/\/page/);
    assert.match(await page.locator("main").textContent(), /Keywords/);
  }));

test("collocates and key words lead to their lines, and the tabs keep the word", () =>
  visit(`${home}/concordance?word=drought`, async (page) => {
    await page.getByRole("link", { name: "Collocates" }).click();
    await followCount(page, page.getByRole("row", { name: /^severe/ }).getByRole("link").last());
    await page.getByRole("link", { name: "Keyness" }).click();
    await page.getByLabel("Where").fill("country = 'Norway'");
    await show(page);
    assert.equal(await page.locator("td").first().textContent(), "salmon");
    await followCount(page, page.getByRole("row", { name: /^tea 0/ }).getByRole("link"));
  }));

test("a long list says its length and has pages, and after Back the form is the page's", () =>
  visit(`${home}/concordance?word=drought&sort=left`, async (page) => {
    const total = Number((await status(page)).match(/\d+/));
    assert.match(await page.locator(".pager").textContent(), new RegExp(`1 to 50 of ${total} lines`));
    await page.getByLabel("Sort by").selectOption("right");
    await page.getByRole("link", { name: "Next" }).click();
    await page.waitForURL(/page=2/);
    assert.equal(await page.locator("tbody tr").count(), total - 50);
    await page.goBack();
    assert.equal(await page.getByLabel("Sort by").inputValue(), "left");
  }));

test("a mistake keeps the form, names no flag, and links to what was meant", () =>
  visit(
    `${home}/frequency?word=tea,+drougth&by=contry`,
    async (page) => {
      assert.equal(await page.getByLabel("By").inputValue(), "contry");
      await page.getByRole("alert").getByRole("link", { name: "country" }).click();
      await page.getByRole("link", { name: "drought" }).click();
      await page.waitForURL(/word=tea%2C\+drought/);
      assert.equal(await page.locator(".plot .bar").count(), 6);
      await page.goto(`${home}/keyness?where=country+%3D+'Peru'`);
      assert.match(await page.getByRole("alert").textContent(), /^“Where” leaves no document/);
    },
    { expected: /status of 400/ },
  ));

test("each view fits a phone and can be read in the dark", () =>
  visit(
    home,
    async (page) => {
      for (const view of ["frequency?word=tea&by=month", "concordance?word=tea", "collocates?word=tea", "keyness?where=country='Kenya'"]) {
        await page.goto(`${home}/${view}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
        assert.ok((await leastContrast(page, "h1, a, label, .note, td, th")) > 4.5, view);
      }
      await page.goto(`${home}/concordance?word=tea`);
      const match = await page.locator("td.match").first().boundingBox();
      assert.ok(match.x > 0 && match.x + match.width < 340);
    },
    { colorScheme: "dark", viewport: { width: 340, height: 700 } },
  ));

test("hostile texts and words are shown and not run, even without the server's policy", async () => {
  const hostile = await new Store(["import", fixture("hostile.jsonl")], ["extract"]).serve();
  const word = encodeURIComponent('"><img src=x onerror=alert(2)>');
  const steps = async (page) => {
    for (const view of ["concordance?word=onerror&width=200", `frequency?word=moon,${word}&by=host`, `collocates?word=${word}`]) {
      await page.goto(`${hostile}/${view}`);
      assert.match(await page.locator("main").textContent(), /<img src=x/, view);
      assert.equal(await page.locator("img, main script, [onload], [onerror]").count(), 0, view);
    }
  };
  await visit(hostile, steps, { bypassCSP: true });
});
