import assert from "node:assert/strict";
import { test } from "node:test";

import { Store, clickLine, dot, fixture, leastContrast, overlaps, visit } from "./support.js";

const demo = new Store(["crawl", "--demo", "--delay", "0s"], ["graph"]);
const overview = demo.draw("graph.html");

test("a search leads to a word, its edge, and passages with links to their pages", () =>
  visit(overview, async (page) => {
    await page.getByLabel("Find in the drawing").fill("Doug");
    assert.deepEqual(await page.locator(".is-found text").allTextContents(), ["dough"]);
    await page.keyboard.press("Enter");
    await page.locator(".details").getByRole("button", { name: /^flour/ }).press("Enter");
    const marked = await page.locator(".details mark").allTextContents();
    assert.ok(marked.includes("dough") && marked.includes("flour"), String(marked));
    assert.match(await page.locator(".details a").first().getAttribute("href"), /^http:\/\/cooking\.demo\.test\//);
    await page.keyboard.press("Escape");
    assert.ok(await page.locator(".details").isHidden());

    await clickLine(page, "goal", "ball");
    assert.match(await page.locator(".details h2").textContent(), /^(ball and goal|goal and ball)$/);
    assert.equal(await page.locator(".details blockquote").count(), 2);
  }));

test("it zooms, drags, and filters by strength and by colour", () =>
  visit(overview, async (page) => {
    const place = (word) => dot(page, word).locator("circle.colour").boundingBox();
    const [goal, piano] = [await place("goal"), await place("piano")];
    await page.mouse.move(goal.x + goal.width / 2, goal.y + 3);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction(() => document.querySelector(".view").hasAttribute("transform"));
    assert.ok((await place("goal")).width > 1.3 * goal.width);
    await page.getByRole("button", { name: "Fit" }).click();

    const curves = () => page.locator(".line path").evaluateAll((paths) => paths.map((path) => path.getAttribute("d")).join());
    const before = await curves();
    const drag = async (x, y) => {
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + 60, y + 30, { steps: 3 });
      await page.mouse.up();
    };
    await drag(goal.x + goal.width / 2, goal.y + 3);
    assert.deepEqual([Math.round((await place("goal")).x - goal.x), await place("piano")], [60, piano]);
    assert.ok((await curves()) !== before && (await page.locator(".details").isHidden()));
    const canvas = await page.locator(".canvas").boundingBox();
    await drag(canvas.x + 8, canvas.y + 8);
    assert.equal(Math.round((await place("piano")).x - piano.x), 60);

    const shown = () => page.locator(".line:not(.is-weak)").count();
    assert.ok((await shown()) > 100);
    await page.getByRole("slider").press("End");
    assert.equal(await shown(), 1);
    await page.locator(".legend").getByRole("button", { name: /goal/ }).click();
    const lit = await page.locator(".dot.is-lit text").allTextContents();
    assert.ok(lit.includes("ball") && !lit.includes("piano"));
  }));

test("the controls agree with the picture, and a reload keeps both", () =>
  visit(overview, async (page) => {
    const [pressed, lit] = [page.locator(".legend [aria-pressed=true]"), page.locator(".dot.is-lit text")];
    const colour = page.locator(".legend").getByRole("button", { name: /goal/ });
    await colour.click();
    await page.getByLabel("Find in the drawing").fill("galaxies");
    assert.deepEqual([await pressed.count(), await page.locator(".is-found text").allTextContents()], [0, ["galaxy"]]);
    await colour.click();
    assert.equal(await page.getByLabel("Find in the drawing").inputValue(), "");
    await clickLine(page, "goal", "ball");
    assert.deepEqual([await pressed.count(), await lit.count()], [0, 2]);

    await dot(page, "goal").press("Enter");
    const listed = await page.locator(".details li").count();
    await page.getByRole("slider").press("End");
    assert.ok((await page.locator(".details li").count()) < listed);
    await page.getByRole("button", { name: "Zoom in" }).click();
    const view = async () => [
      await page.getByRole("slider").inputValue(),
      await page.locator(".details").textContent(),
      Math.round((await dot(page, "goal").boundingBox()).x),
    ];
    const before = await view();
    await page.reload();
    assert.deepEqual(await view(), before);
  }));

test("no labels overlap, in any script", async () => {
  const scripts = new Store(["import", fixture("scripts.jsonl")], ["graph"]);
  const drawings = [
    overview,
    demo.draw("many.svg", "--top", "400"),
    demo.draw("around.svg", "--around", "water", "--by", "weight"),
    scripts.draw("scripts.svg"),
  ];
  for (const drawing of drawings) {
    await visit(drawing, async (page) => assert.deepEqual(await overlaps(page), []));
  }
  await visit(drawings[3], async (page) => {
    // In a Persian phrase that ends in a Latin word, that word stands on the left.
    const [first, last] = await dot(page, "بسته debian").locator("text").evaluate((text) => [0, 5].map((place) => text.getExtentOfChar(place).x));
    assert.ok(last < first);
  });
});

test("it can be read in the dark and on a phone", () =>
  visit(
    overview,
    async (page) => {
      assert.ok((await leastContrast(page, ".dot text", "fill")) > 7 && (await leastContrast(page, "h1, .note")) > 4.5);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      assert.ok((await dot(page, "goal").locator("text").boundingBox()).height >= 10);
    },
    { colorScheme: "dark", viewport: { width: 360, height: 740 } },
  ));

test("hostile words and passages are shown and not run, even without the page's policy", async () => {
  const hostile = new Store(["import", fixture("hostile.jsonl")], ["graph"]);
  const steps = async (page) => {
    await dot(page, "</script><script>alert(1)</script>").press("Enter");
    assert.equal(await page.locator(".details h2").textContent(), "</script><script>alert(1)</script>");
    await dot(page, "moon").press("Enter");
    await page.locator(".details").getByRole("button", { name: /^tide/ }).click();
    assert.match(await page.locator(".details").textContent(), /<img src=x onerror=alert\(8\)>/);
    assert.deepEqual(await page.locator("a").evaluateAll((links) => links.map((link) => link.protocol)), ["https:"]);
    assert.equal(await page.locator("img").count(), 0);
  };
  await visit(hostile.draw("graph.html", "--passages", "4", "--around", "moon"), steps, { bypassCSP: true });
});
