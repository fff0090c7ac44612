import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, Store, clickLine, dot, fixture, leastContrast, overlaps, spotsBeside, visit } from "./support.js";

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
    await page.waitForFunction(() => location.hash.includes("view"));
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
    await page.waitForURL(/view=/);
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
  await visit(scripts.draw("scripts.html"), async (page) => assert.deepEqual(await overlaps(page), []), PHONE);
  await visit(drawings[3], async (page) => {
    // In a Persian phrase that ends in a Latin word, that word stands on the left.
    const [first, last] = await dot(page, "بسته debian").locator("text").evaluate((text) => [0, 5].map((place) => text.getExtentOfChar(place).x));
    assert.ok(last < first);
  });
});

test("the nearest line wins a click, and the panel neither shifts the drawing nor covers the line", () =>
  visit(demo.draw("around.html", "--around", "goal"), async (page) => {
    const crowded = (await spotsBeside(page, 2)).filter(({ rival }) => rival < 6).slice(0, 25);
    assert.equal(crowded.length, 25);
    const place = await dot(page, "goal").boundingBox();
    for (const { x, y, name } of crowded) {
      await page.mouse.click(x, y);
      assert.equal(await page.locator(".details h2").textContent(), name.replace(" – ", " and "));
      assert.deepEqual(await dot(page, "goal").boundingBox(), place);
      assert.ok(await page.evaluate(([x, y]) => !document.elementFromPoint(x, y).closest(".details"), [x, y]), name);
      await page.keyboard.press("Escape");
    }
  }));

test("a word is found by an irregular form, and a choice that the drawing lacks dims nothing", () => {
  const store = new Store();
  const texts = ["The mice ate the cheese.", "A mouse hid from the cat by the cheese.", "The cat chased two mice and a mouse."];
  store.run("import", store.write("mice.jsonl", texts.map((text, id) => ({ url: `mice ${id}`, language: "en", text }))));
  store.run("graph");
  return visit(store.draw("mice.html"), async (page) => {
    await page.getByLabel("Find in the drawing").fill("Mice");
    assert.deepEqual(await page.locator(".is-found text").allTextContents(), ["mouse"]);
    await page.waitForURL(/find=Mice/);
    await page.evaluate(() => (location.hash = "group=99&open=word-length&view=x"));
    await page.locator(".canvas:not(.has-light)").waitFor();
    assert.ok(await page.locator(".details").isHidden());
  });
});

test("on a phone it opens whole, can be read, and a finger moves it both ways and opens a line", () =>
  visit(
    overview,
    async (page) => {
      assert.ok((await leastContrast(page, ".dot text", "fill")) > 7 && (await leastContrast(page, "h1, .note")) > 4.5);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
      assert.deepEqual(await overlaps(page), []);
      const heights = await page.locator(".dot text").evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().height));
      assert.ok(Math.min(...heights) >= 8, String(heights));

      const [before, session] = [await dot(page, "goal").boundingBox(), await page.context().newCDPSession(page)];
      const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
      const [x, y] = [Math.round(before.x + before.width / 2), Math.round(before.y + before.height / 2)];
      await touch("touchStart", { x, y });
      for (const step of [1, 2, 3]) await touch("touchMove", { x: x + 10 * step, y: y - 20 * step });
      await touch("touchEnd");
      await page.waitForURL(/view=/);
      const after = await dot(page, "goal").boundingBox();
      assert.deepEqual([after.x - before.x, after.y - before.y].map(Math.round), [30, -60]);

      for (let step = 0; step < 5; step++) await page.getByRole("button", { name: "Zoom in" }).click();
      await page.getByLabel("Find in the drawing").fill("ball");
      // A browser gives a tap beside a word to that word.
      const [spot] = await spotsBeside(page, 3, { clearance: 20 });
      await page.touchscreen.tap(spot.x, spot.y);
      assert.equal(await page.locator(".details h2").textContent(), spot.name.replace(" – ", " and "));
    },
    { colorScheme: "dark", ...PHONE },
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
