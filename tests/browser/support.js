// Stores built by the real binary, and pages in headless Chromium that must stay quiet and stay at home.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const binary = path.resolve(process.env.WORDLOOM ?? "target/debug/wordloom");
const cleanups = [];
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** The program that the variable names, or else the first of these on PATH. */
function findBrowser(variable, names) {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) => names.map((name) => path.join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  assert.ok(found, `${names[0]} is not on PATH. Install it, or name it in ${variable}`);
  return found;
}

export const findChromium = () => findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
export const findFirefox = () => findBrowser("FIREFOX", ["firefox-esr", "firefox"]);

let launched;
function browser() {
  if (!launched) cleanups.push(async () => (await launched).close());
  return (launched ??= chromium.launch({ executablePath: findChromium() }));
}

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

export class Store {
  constructor(...commands) {
    this.options = { cwd: mkdtempSync(path.join(tmpdir(), "wordloom-")), env: {} };
    cleanups.push(() => rmSync(this.options.cwd, { recursive: true }));
    commands.forEach((command) => this.run(...command));
  }

  run(...args) {
    return execFileSync(binary, args, { ...this.options, encoding: "utf8", stdio: "pipe" });
  }

  write(name, records) {
    writeFileSync(path.join(this.options.cwd, name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    return name;
  }

  draw(name, ...args) {
    this.run("draw", "-o", name, ...args);
    return pathToFileURL(path.join(this.options.cwd, name)).href;
  }

  async serve() {
    const server = spawn(binary, ["serve", "--port", "0"], this.options);
    cleanups.push(() => server.kill());
    for await (const line of createInterface(server.stderr)) {
      return line.match(/http:\/\/[\d.:]+/)?.[0] ?? assert.fail(line);
    }
  }
}

/** Opens the URL, runs the steps, and fails on any dialog, request that leaves the origin, or console error that is not `expected`. */
export async function visit(url, steps, { expected, ...options } = {}) {
  const context = await (await browser()).newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const problems = [];
  const isOwn = (asked) => (url.startsWith("file:") ? asked.split("#")[0] === url : new URL(asked).origin === new URL(url).origin);
  await context.route((asked) => !isOwn(asked.href), (route) => route.abort());
  context.on("request", (request) => isOwn(request.url()) || problems.push(`a request for ${request.url()}`));
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("dialog", (dialog) => problems.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  try {
    await page.goto(url);
    await steps(page);
    assert.deepEqual(problems.filter((problem) => !expected?.test(problem)), []);
  } finally {
    await context.close();
  }
}

export const dot = (page, word) => page.locator(".dot").filter({ has: page.getByText(word, { exact: true }) });

/**
 * For each drawn line, or for those with these names, a pixel `offset` pixels beside it with no word within `clearance`,
 * and that is clearly nearer to it than to any other. The browser's own geometry says so, and not that of our script.
 */
export function spotsBeside(page, offset, { names, clearance = 0 } = {}) {
  return page.evaluate(([offset, names, clearance]) => {
    const lines = [...document.querySelectorAll(".line:not(.is-weak)")].map((line) => {
      const curve = line.querySelector("path");
      const [length, matrix] = [curve.getTotalLength(), curve.getScreenCTM()];
      const steps = Math.ceil(length * matrix.a);
      const points = Array.from({ length: steps }, (_, step) => curve.getPointAtLength((length * step) / steps).matrixTransform(matrix));
      return { name: line.querySelector("title").textContent.split(":")[0], points: points.map(({ x, y }) => ({ x, y })) };
    });
    const distance = ({ points }, { x, y }) => points.reduce((least, own) => Math.min(least, Math.hypot(own.x - x, own.y - y)), Infinity);
    const isOpen = (x, y) => document.elementFromPoint(x, y)?.closest(".dot, .canvas")?.matches(".canvas");
    const sides = [...new Set([0, -clearance, clearance])];
    const isFree = ({ x, y }) => sides.every((dx) => sides.every((dy) => isOpen(x + dx, y + dy)));
    return lines.filter(({ name }) => names?.includes(name) ?? true).flatMap((line) => {
      const spots = line.points.filter((_, step) => step % 5 === 0).map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y + offset) }));
      const rival = (spot) => Math.min(...lines.filter((other) => other !== line).map((other) => distance(other, spot)));
      const spot = spots.find((own) => isFree(own) && rival(own) > distance(line, own) + 1.5);
      return spot ? [{ ...spot, name: line.name, rival: rival(spot) }] : [];
    });
  }, [offset, names, clearance]);
}

/** Clicks the drawn line between two words with the mouse. */
export async function clickLine(page, a, b) {
  const [{ x, y }] = await spotsBeside(page, 0, { names: [`${a} – ${b}`, `${b} – ${a}`] });
  await page.mouse.click(x, y);
}

/** The pairs of labels whose boxes overlap as the browser has set them, and the labels that leave the picture. */
export function overlaps(page) {
  return page.evaluate(() => {
    const frame = document.querySelector(".dots").closest("svg").getBoundingClientRect();
    const boxes = [...document.querySelectorAll(".dot text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const outside = boxes.filter(([, a]) => a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom);
    const pairs = boxes.flatMap(([one, a], place) => boxes.slice(0, place).filter(([, b]) => meet(a, b)).map(([other]) => [one, other]));
    return [...pairs, ...outside];
  });
}

/** The least contrast, by WCAG's measure, between the page's ground and the colours of these elements. */
export function leastContrast(page, selector, property = "color") {
  return page.evaluate(([selector, property]) => {
    const linear = (value) => (value <= 10 ? value / 3294 : (value / 269 + 0.0513) ** 2.4);
    const light = (colour) => colour.match(/\d+/g).slice(0, 3).reduce((sum, value, place) => sum + [0.2126, 0.7152, 0.0722][place] * linear(value), 0.05);
    const ground = light(getComputedStyle(document.body).backgroundColor);
    const own = [...document.querySelectorAll(selector)].map((element) => light(getComputedStyle(element)[property]));
    return own.length && Math.min(...own.map((light) => Math.max(light / ground, ground / light)));
  }, [selector, property]);
}
