// Follows every link of the explorer, on a store that has a little of everything.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, Store, visit } from "./support.js";

/** These show the whole store, so one visit stands for those from every snapshot. */
const WITHOUT_SNAPSHOT = ["/frequency", "/concordance", "/collocates", "/keyness", "/topics", "/topic", "/page", "/news", "/story"];
const MOST_ADDRESSES = 500;

/** The moon goes from the tide to the oven, and `tide` is too rare for February's graph. Few words, for every pair has its pages. */
function smallStore() {
  const pairs = { "01": [...Array(6).fill(["moon", "tide"]), ["oven", "dough"], ["dough", "oven"]], "02": [...Array(6).fill(["moon", "oven"]), ["tide", "moon"]] };
  const record = (month, [a, b], day) => ({
    url: `https://${day % 2 ? "one" : "other"}.example.org/${month}/${day}`,
    title: `${a} ${b}`,
    language: "en",
    published: `2026-${month}-1${day}T08:00:00Z`,
    text: `${a}${` ${b}`.repeat(1 + day)}.`,
  });
  const labels = [["sky", "moon tide"], ["sky", "tide"], ["food", "oven dough"], ["food", "dough"], ["music", "violin"], ["music", "piano"]];
  const store = new Store();
  store.run("import", store.write("records.jsonl", Object.entries(pairs).flatMap(([month, own]) => own.map((pair, day) => record(month, pair, day)))));
  store.run("graph");
  store.run("graph", "--per", "month", "--min-pages", "2");
  store.run("news", "build");
  store.run("classify", "train", "--method", "linear", store.write("labels.jsonl", labels.map(([label, text]) => ({ label, text }))));
  store.run("classify", "run");
  return store;
}

/** In the page: the address's status, its error if it shows one, and where its links and its forms lead as they stand. */
async function read(address) {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const links = [...page.querySelectorAll("a[href]")].map((link) => link.getAttribute("href"));
  const forms = [...page.forms].filter((form) => form.checkValidity());
  const sent = forms.map((form) => `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`);
  return { status: response.status, error: page.querySelector("[role=alert]")?.textContent, targets: [...links, ...sent] };
}

function canonical(address) {
  const { pathname, searchParams } = new URL(address, "http://localhost");
  if (WITHOUT_SNAPSHOT.includes(pathname)) searchParams.delete("snapshot");
  // Keyness links to the opposite of its condition, and that again to its opposite, without end.
  if (searchParams.get("where")) searchParams.set("where", String(searchParams.get("where").includes("IS NOT TRUE")));
  return `${pathname}?${new URLSearchParams([...searchParams].filter(([, value]) => value).sort())}`;
}

const home = await smallStore().serve();
const STARTS = ["/", "/documents?q=moon", "/news?q=moon", "/search?q=mooon", "/keyness?where=month='2026-01'"];

test("no link and no form leads to an error, and each kind of page fits a phone", (context) =>
  visit(
    `${home}/topics`,
    async (page) => {
      const [found, failures] = [new Map(STARTS.map((start) => [canonical(start), { address: start }])), []];
      const follow = async ({ address, from }) => {
        const { status, error, targets } = await page.evaluate(read, address);
        if (status !== 200 || error) failures.push(`${from} leads to ${address}: ${status} ${error}`);
        for (const target of targets.filter((own) => own.startsWith("/") && !found.has(canonical(own)))) {
          found.set(canonical(target), { address: target, from: address });
        }
      };
      for (let done = 0, size; done < (size = found.size); done = size) {
        assert.ok(size < MOST_ADDRESSES, `the links do not end: ${[...found.keys()].slice(-20).join(" ")}`);
        const queue = [...found.values()].slice(done).values();
        const work = async () => {
          for (const next of queue) await follow(next);
        };
        await Promise.all([work(), work()]);
      }
      assert.deepEqual(failures, []);

      const kinds = new Map([...found].map(([key, { address }]) => [key.split("?")[0], address]));
      const expected = ["/", "/search", "/word", "/edge", "/communities", "/community", "/changes", "/timeline", "/documents", "/news.atom"];
      assert.deepEqual([...kinds.keys()].sort(), [...expected, ...WITHOUT_SNAPSHOT].sort());
      assert.ok([...found.keys()].some((key) => /^\/changes.*around=/.test(key)));
      kinds.delete("/news.atom");
      for (const address of kinds.values()) {
        await page.goto(home + address);
        assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, PHONE.viewport.width), address);
      }
      context.diagnostic(`Followed ${found.size} addresses.`);
    },
    PHONE,
  ));
