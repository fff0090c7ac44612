// The crawler against what only a real browser or a real TLS server can show.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import http2 from "node:http2";
import path from "node:path";
import { after, test } from "node:test";
import tls from "node:tls";
import { promisify } from "node:util";

import { Store, binary, findChromium } from "./support.js";

/** The servers run in this process, so a crawl must not block it. */
async function crawl(store, args, env = {}) {
  const options = { ...store.options, env: { PATH: process.env.PATH, WORDLOOM_CHROMIUM: findChromium(), ...env } };
  return (await promisify(execFile)(binary, ["crawl", "--delay=0s", "--retries=0", ...args], options)).stderr;
}

const rows = (store, query) => JSON.parse(store.run("sql", query, "--format=json")).map((row) => Object.values(row).join(" "));

async function listen(server, host = "127.0.0.1") {
  await once(server.listen(0, host).unref(), "listening");
  return `${host}:${server.address().port}`;
}

/** Any path that is not among the files gets the first of them, as a single-page application's server does. */
async function serve(files, host) {
  const site = { paths: [], connections: 0 };
  const server = http.createServer((request, response) => {
    site.paths.push(request.url);
    const type = { ".js": "text/javascript", ".txt": "text/plain", ".json": "application/json" }[path.extname(request.url)];
    const file = files[request.url] ?? (type || request.url.endsWith(".xml") ? undefined : files["/"]);
    if (typeof file === "object") return response.writeHead(302, file).end();
    response.writeHead(file ? 200 : 404, { "content-type": type ?? "text/html" }).end(file);
  });
  server.on("connection", () => site.connections++).on("upgrade", (request, socket) => (site.paths.push(request.url), socket.destroy()));
  after(() => server.closeAllConnections());
  return Object.assign(site, { url: `http://${await listen(server, host)}` });
}

const library = (name) => readFileSync(`node_modules/${name}/dist/${name}.global.prod.js`, "utf8");
const shell = (...scripts) => `<!doctype html><title>Crafts</title><div id=app></div>${scripts.map((own) => `<script src=${own}></script>`).join("")}`;
const KILN = "Stoneware needs a slow first firing, because water that is trapped in the clay turns to steam.";

test("a Vue application gives its text and its links", async () => {
  const site = await serve({
    "/": shell("/vue.js", "/router.js", "/app.js"),
    "/vue.js": library("vue"),
    "/router.js": library("vue-router"),
    "/kiln.json": JSON.stringify({ text: KILN }),
    "/app.js": `
      const Home = { template: '<main><p>These guides tell of old skills, by the people who still practise them. Begin with <router-link to="/kiln">the kiln</router-link>.</p></main>' };
      const Guide = {
        data: () => ({ text: "" }),
        async created() { this.text = (await (await fetch("/kiln.json")).json()).text; },
        template: "<main><p>{{ text }}</p></main>",
      };
      const routes = [{ path: "/", component: Home }, { path: "/kiln", component: Guide }];
      Vue.createApp({ template: "<router-view/>" }).use(VueRouter.createRouter({ history: VueRouter.createWebHistory(), routes })).mount("#app");`,
  });
  const store = new Store();
  assert.match(await crawl(store, [site.url]), /flawed 1: needs JavaScript[^]*--render auto/);
  assert.match(await crawl(store, [site.url, "--render=auto", "--refresh"]), /Crawled 2 pages/);
  store.run("extract");
  assert.deepEqual(rows(store, "SELECT anchor, text FROM links JOIN documents ON url = target_url"), [`the kiln ${KILN}`]);
  assert.equal(site.paths.filter((own) => own === "/vue.js").length, 1);
});

test("a script reaches neither a disallowed path nor a private address", async () => {
  const inside = await serve({ "/": "secret" }, "127.0.0.2");
  const udp = createSocket("udp4").on("message", () => inside.connections++).unref();
  await once(udp.bind(0, "127.0.0.2"), "listening");
  const files = { "/": shell("/app.js"), "/robots.txt": "User-agent: *\nDisallow: /private", "/open.json": JSON.stringify(KILN) };
  const site = await serve(files);
  Object.assign(files, { "/hop/0": { location: "/private/hop" }, "/hop/1": { location: `${inside.url}/hop` } });
  files["/app.js"] = `
    for (const [number, target] of ["${site.url}/private", "${inside.url}"].entries()) {
      const add = (tag, values) => document.body.append(Object.assign(document.createElement(tag), values));
      fetch(target + "/fetch", { mode: "no-cors" });
      fetch("/hop/" + number, { mode: "no-cors" });
      navigator.sendBeacon(target + "/beacon");
      new WebSocket(target.replace("http", "ws") + "/socket");
      new EventSource(target + "/events");
      new Worker(URL.createObjectURL(new Blob(['fetch("' + target + '/worker")'])));
      window.open(target + "/window");
      for (const tag of ["script", "iframe", "img", "video"]) add(tag, { src: target + "/" + tag });
      for (const rel of ["prefetch", "preconnect", "stylesheet"]) add("link", { rel, href: target + "/" + rel });
    }
    navigator.serviceWorker.register("/private/service.js");
    const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.2:${udp.address().port}" }] });
    peer.createDataChannel("a");
    peer.setLocalDescription();
    fetch("/form", { method: "POST" });
    fetch("/open.json").then((answer) => answer.json()).then((text) => (app.innerText = text));`;
  const store = new Store();
  assert.match(await crawl(store, [site.url, "--render=auto", "--max-pages=1"]), /rendered without a request/);
  store.run("extract");
  assert.deepEqual(rows(store, "SELECT text FROM documents"), [KILN]);
  assert.deepEqual(site.paths.sort(), ["/", "/app.js", "/hop/0", "/hop/1", "/open.json", "/robots.txt"]);
  assert.equal(inside.connections, 0);
});

test("a script that never ends costs only its page, and one that leaves is a redirect", async () => {
  const site = await serve({
    "/": `<p>${KILN} <a href=/loop>A</a> <a href=/leave>B</a><script>document.write("Drawn")</script>`,
    "/loop": "<script>for (;;);</script>",
    "/leave": "<script>location.replace('/parts')</script>",
    "/parts": `<x-card>on the shelf.</x-card><script>document.querySelector("x-card").attachShadow({ mode: "open" }).innerHTML = "<p>${KILN} It stands <slot></slot>"</script>`,
  });
  const store = new Store();
  assert.match(await crawl(store, [site.url, "--render=auto", "--timeout=8s"]), /its scripts took longer than --timeout/);
  store.run("extract");
  assert.deepEqual(rows(store, "SELECT text FROM documents ORDER BY url"), [`${KILN} A B`, `${KILN} It stands on the shelf.`]);
  await crawl(store, [site.url, "--render=always", "--refresh", "--max-depth=0"]);
  store.run("extract");
  assert.match(rows(store, "SELECT text FROM documents ORDER BY url")[0], /Drawn$/);
});

test("a script that fails or leaves to sign in loses no document, and sees no secret", async () => {
  const files = {
    "/": `<p>${KILN} ${KILN} <a href=/members>A</a><script src=/app.js></script>`,
    "/members": `<p>For members: ${KILN}<script src=/app.js></script>`,
    "/me.json": JSON.stringify("hunter2hunter2"),
  };
  const [site, store] = [await serve(files), new Store()];
  await crawl(store, [site.url]);
  files["/app.js"] = `fetch("/me.json").then((answer) => answer.json()).then((own) => {
    if (location.pathname === "/") document.body.innerText = "Application error";
    else location.replace("/login?t=" + own);
  });`;
  await crawl(store, [site.url, "--render=always", "--refresh", "--exclude=login", "--header=127.0.0.1:Key=KEY"], { KEY: "hunter2hunter2" });
  store.run("extract");
  assert.deepEqual(rows(store, "SELECT count(*) FROM documents WHERE text LIKE '%Stoneware%'"), ["2"]);
  assert.deepEqual(rows(store, "SELECT redirect_to FROM pages WHERE redirect_to IS NOT NULL"), [`${site.url}/login?t=[redacted]`]);
});

test("HTTPS may end without a word, and HTTP/2 may have long headers", async () => {
  const folder = new Store().options.cwd;
  const names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key.pem", "-out", "cert.pem", ...names];
  execFileSync("openssl", request, { cwd: folder, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(path.join(folder, name)));
  const abrupt = tls.createServer({ key, cert }, (socket) => {
    socket.once("data", () => socket.write(`HTTP/1.0 200 OK\r\n\r\n<p>${KILN}`, () => socket.destroy()));
  });
  const wordy = http2.createSecureServer({ key, cert }, (_, response) => {
    response.writeHead(200, { "content-security-policy": "a".repeat(20_000) }).end(`<p>${KILN}`);
  });
  for (const server of [abrupt, wordy]) {
    const store = new Store();
    await crawl(store, [`https://${await listen(server)}/`], { SSL_CERT_FILE: path.join(folder, "cert.pem") });
    assert.deepEqual(rows(store, "SELECT CAST(body AS TEXT), truncated FROM pages"), [`<p>${KILN} false`]);
  }
});
