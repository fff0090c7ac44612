import assert from "node:assert/strict";
import { test } from "node:test";

import { Store, fixture, leastContrast, visit } from "./support.js";

const train = ["classify", "train", "--method", "linear", fixture("labels.csv")];
const home = await new Store(["crawl", "--demo", "--delay", "0s"], train, ["classify", "run"]).serve();

test("a topic leads to its pages, and a page to its topics and to similar pages", () =>
  visit(
    home,
    async (page) => {
      await page.getByRole("link", { name: "space", exact: true }).click();
      await page.getByRole("link", { name: "Planets", exact: true }).click();
      assert.equal(await page.locator("#topics a").first().textContent(), "space");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      assert.ok((await leastContrast(page, "h1, a, p")) > 4.5);
      await page.locator("h2:has-text('Similar pages') + ol a").first().click();
      assert.match(page.url(), /space\.demo\.test/);
    },
    { colorScheme: "dark", viewport: { width: 340, height: 700 } },
  ));
