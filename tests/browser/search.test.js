import assert from "node:assert/strict";
import { test } from "node:test";

import { Store, fixture, leastContrast, visit } from "./support.js";

const home = await new Store(["import", fixture("../../examples/dispatches.csv")], ["graph"]).serve();
const find = (page) => Promise.all([page.waitForNavigation(), page.getByRole("button", { name: "Find documents" }).click()]);
const total = async (page) => Number((await page.getByRole("status").textContent()).match(/\d+/)[0]);

test("a search marks its matches, keeps its filters from page to page, and leads to a document", () =>
  visit(home, async (page) => {
    await page.getByRole("link", { name: "Documents" }).click();
    await page.getByLabel("Words, or a phrase in quotes").fill("droughts");
    await find(page);
    const widened = await total(page);
    assert.ok((await page.locator("mark").allTextContents()).includes("drought"));
    assert.ok((await leastContrast(page, "mark")) >= 4.5);

    await page.getByLabel("Only my own words").check();
    await page.getByLabel("Explain the scores").check();
    await page.getByText("Filters").click();
    await page.getByLabel("Since").fill("2026-02-01");
    await find(page);
    assert.ok((await total(page)) < widened);
    await page.getByRole("link", { name: "Next" }).click();
    await page.waitForURL(/page=2/);
    assert.equal(await page.getByLabel("Since").inputValue(), "2026-02-01");
    assert.match(await page.locator(".quotes li").first().textContent(), /own words \(droughts/);
    await page.locator(".quotes h2 a").first().click();
    await page.waitForURL(/\/page/);
    assert.match(await page.locator("main").textContent(), /Keywords/);
  }));

test("a slip leads to its correction, and a wrong filter keeps the form", () =>
  visit(
    `${home}/documents?q=harvets`,
    async (page) => {
      await page.getByRole("link", { name: "harvest" }).click();
      await page.waitForURL(/q=harvest/);
      await page.getByText("Filters").click();
      await page.getByLabel("Until").fill("soon");
      await find(page);
      assert.match(await page.getByRole("alert").textContent(), /is not a time/);
      assert.equal(await page.getByLabel("Words, or a phrase in quotes").inputValue(), "harvest");
    },
    { expected: /400/ },
  ));
