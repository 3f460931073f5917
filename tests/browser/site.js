// Serving the static site as a plain host would, and giving it a folder.

import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, relative, resolve } from "node:path";

export const SITE = resolve(process.env.WORLDKILN_SITE ?? "target/site");

const PATH = "/some/path/";
/** Not even WebAssembly gets a type of its own. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

export async function startSite() {
  const server = createServer(async ({ url }, response) => {
    const name = url.startsWith(PATH) ? url.slice(PATH.length).split("?")[0] || "index.html" : "";
    const bytes = await readFile(join(SITE, name)).catch(() => undefined);
    response.writeHead(bytes || url === "/favicon.ico" ? 200 : 404, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const start = `http://127.0.0.1:${server.address().port}${PATH}`;
  return {
    address: (file) => (file ? `${start}#${new URLSearchParams({ file })}` : start),
    stop: () => (server.close(), server.closeAllConnections()),
  };
}

export const filesUnder = (root) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));

/** Has each save of the site also reach `root`, before the page hears that it is done. */
export async function copySavesTo(context, root) {
  await context.exposeFunction("copySave", (name, text) => writeFileSync(join(root, name), text, "base64"));
  await context.addInitScript(() => {
    const { set } = Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage");
    const copy = async ({ bytes, isRefused }) => {
      const reply = bytes?.byteLength < 100_000 && !isRefused ? new TextDecoder().decode(bytes) : "";
      if (!/^{"path":"[^":]*","findings"/.test(reply)) return;
      const { path } = JSON.parse(reply);
      let handle = (await (await navigator.storage.getDirectory()).values().next()).value;
      if (!handle) return;
      for (const part of path.split("/").slice(0, -1)) handle = await handle.getDirectoryHandle(part);
      const file = await (await handle.getFileHandle(path.split("/").at(-1))).getFile();
      await window.copySave(path, new Uint8Array(await file.arrayBuffer()).toBase64());
    };
    Object.defineProperty(Worker.prototype, "onmessage", {
      set(listener) {
        let heard = Promise.resolve();
        set.call(this, (event) => (heard = heard.then(() => copy(event.data)).then(() => listener(event))));
      },
    });
  });
}

/**
 * No test can answer the browser's questions about a real folder. So these files are put in one of the browser's own,
 * which has the same interface, and which its picker then gives.
 */
export function putInBrowser(page, root, names = filesUnder(root)) {
  return page.evaluate(
    async (files) => {
      const opened = await (await navigator.storage.getDirectory()).getDirectoryHandle("opened", { create: true });
      window.showDirectoryPicker = async () => opened;
      for (const [name, text] of files) {
        let folder = opened;
        for (const part of name.split("/").slice(0, -1))
          folder = await folder.getDirectoryHandle(part, { create: true });
        const stream = await (await folder.getFileHandle(name.split("/").at(-1), { create: true })).createWritable();
        await stream.write(Uint8Array.fromBase64(text));
        await stream.close();
      }
    },
    names.map((name) => [name, readFileSync(join(root, name), "base64")]),
  );
}

/** Opens a copy of `root` for editing, as a user who has been here before would have it. */
export async function openOnSite(page, site, root) {
  await page.goto(`${site.address()}icon.svg`);
  await putInBrowser(page, root);
  await page.evaluate(async () => {
    const { keep } = await import("./site/database.js");
    await keep("folder", { key: "opened", name: "opened", handle: await window.showDirectoryPicker() });
  });
}

/** Drags real files or folders onto the page. */
export async function dragFromDisk(page, paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
}
