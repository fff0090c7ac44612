// Back, reload and the legend, where browsers differ. Puppeteer drives these: it takes a stock Firefox, and leaves on the cache of pages.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import puppeteer from "puppeteer-core";

import { Store, findChromium, findFirefox, fixture } from "./support.js";

const PATIENCE_MS = 60_000;
const part = (name) => ["graph", "--name", name, "--where", `country = '${name}'`];
const store = new Store(["import", fixture("../../examples/dispatches.csv")], part("Kenya"), part("Chile"));
const [home, file] = [await store.serve(), store.draw("graph.html", "--snapshot", "Kenya")];

/** In the page: what the controls say, and what the picture shows. */
function view() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    path: location.pathname,
    boxes: all("select, input:not([type=hidden])").map((box) => box.value),
    pressed: all(".legend [aria-pressed=true]").map((button) => button.dataset.group),
    lit: all(".dot.is-lit text").map((text) => text.textContent),
    lines: all(".line:not(.is-weak)").length,
    camera: all(".view").map((own) => own.getAttribute("transform")),
    panel: all(".details:not([hidden]) h2").map((heading) => heading.textContent),
  };
}

/** Firefox tells of no navigation when a page comes from its cache, so this asks until the page gives the answer. */
async function eventually(page, question, expected) {
  let answer;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await setTimeout(50)) {
    answer = await Promise.race([page.evaluate(question).catch(String), setTimeout(2_000, "no answer", { ref: false })]);
    if (isDeepStrictEqual(answer, expected)) return;
  }
  assert.deepEqual(answer, expected);
}

/** Does what leads to a new document, and waits until its scripts have run. */
async function leave(page, action) {
  await page.evaluate(() => (window.isOld = true));
  await action();
  await eventually(page, () => !window.isOld && document.readyState, "complete");
}

const later = (page, code) => page.evaluate(`void setTimeout(() => ${code})`);
const reload = (page) => leave(page, () => later(page, "location.reload()"));
const saved = (page, name) => eventually(page, `location.hash.includes("${name}=")`, true);

/** The slider, a colour and the zoom. */
async function choose(page) {
  await page.focus(".strength input");
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowRight");
  await page.click(".legend button");
  await page.click("[data-zoom=in]");
  await saved(page, "view");
  return page.evaluate(view);
}

const BROWSERS = {
  Chromium: () => ({ executablePath: findChromium(), args: ["--no-sandbox"] }),
  Firefox: () => ({ browser: "firefox", executablePath: findFirefox() }),
};
for (const [name, options] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser;
    before(async () => (browser = await puppeteer.launch({ ...options(), timeout: PATIENCE_MS, defaultViewport: { width: 1280, height: 1100 } })));
    after(() => browser?.close());
    const open = async (url) => {
      const page = await browser.newPage();
      await page.goto(url, { timeout: PATIENCE_MS });
      return page;
    };

    test("a pressed colour is the lit one, until a search or a panel takes over", async () => {
      const page = await open(file);
      const groups = () => page.$$eval(".dot.is-lit", (dots) => [...new Set(dots.map((dot) => dot.dataset.group))]);
      await page.click(".legend button");
      assert.deepEqual([(await page.evaluate(view)).pressed, await groups()], [["0"], ["0"]]);
      await page.type(".find", "droughts");
      const searched = await page.evaluate(view);
      assert.ok(searched.pressed.length === 0 && searched.lit.includes("drought"));
      await page.click(".legend button");
      assert.deepEqual([(await page.evaluate(view)).boxes[0], await groups()], ["", ["0"]]);
      await page.click(".dot text");
      const { pressed, panel } = await page.evaluate(view);
      assert.deepEqual([pressed, panel], [[], [await page.$eval(".dot text", (text) => text.textContent)]]);
    });

    test("a reload keeps the zoom, the slider, the colour and the panel", async () => {
      const page = await open(file);
      const [untouched, chosen] = [await page.evaluate(view), await choose(page)];
      assert.ok(chosen.lines < untouched.lines && chosen.pressed.length === 1 && chosen.camera[0].includes("scale(1.4)"));
      await reload(page);
      assert.deepEqual(await page.evaluate(view), chosen);
      await page.type(".find", "drought\n");
      await saved(page, "open");
      const opened = await page.evaluate(view);
      assert.deepEqual(opened.panel, ["drought"]);
      await reload(page);
      assert.deepEqual(await page.evaluate(view), opened);
    });

    test("a switch of snapshot starts afresh, and after Back and a reload the controls are the page's", async () => {
      const page = await open(`${home}/word?word=drought&snapshot=Kenya`);
      const chosen = await choose(page);
      await page.select("#snapshot", "Chile");
      await page.type("#search", " and more");
      await leave(page, () => page.click(".scope button"));
      assert.deepEqual(await page.evaluate(() => [location.search, location.hash]), ["?word=drought&snapshot=Chile", ""]);
      await later(page, "history.back()");
      await eventually(page, view, chosen);
      await page.select("#snapshot", "Chile");
      await reload(page);
      assert.deepEqual(await page.evaluate(view), chosen);
    });

    test("Enter in the drawing's search leads to the word, and Back to the search", async () => {
      const page = await open(`${home}/?snapshot=Kenya`);
      await page.type(".find", "droughts");
      const searched = await page.evaluate(view);
      await leave(page, () => page.keyboard.press("Enter"));
      assert.equal(await page.$eval("h1", (heading) => heading.textContent), "drought");
      await later(page, "history.back()");
      await eventually(page, view, searched);
    });

    test("after Back, From and To are those of the page", async () => {
      const page = await open(`${home}/changes`);
      const proposed = await page.evaluate(view);
      await page.select("[name=old]", "Chile");
      await page.select("[name=new]", "Kenya");
      assert.notDeepEqual(await page.evaluate(view), proposed);
      await leave(page, () => page.click("a[href='/communities']"));
      await later(page, "history.back()");
      await eventually(page, view, proposed);
    });
  });
}
