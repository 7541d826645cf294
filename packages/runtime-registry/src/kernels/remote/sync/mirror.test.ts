// The copy's rules, against a server that holds its files in memory and can be made to lie.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { JupyterServer } from "../../../discovery/remote/jupyter-server.ts";
import { scratch, write } from "../../../testing/setup.ts";
import { LocalSide } from "./local-side.ts";
import { Mirror } from "./mirror.ts";

async function flatServer() {
  let clock = 0;
  const files = new Map();
  const put = (name, text, claims = {}) => files.set(name, { text, at: `0.${++clock}`, claims });
  const modelOf = (name, { text, at, claims } = files.get(name)) => ({
    ...{ name, type: "file", size: text.length, created: at, last_modified: at, ...claims },
  });
  const server = createServer(async (request, response) => {
    const [, api, encoded = ""] = /^\/(api\/contents|files)\/copy(?:\/([^?]*))?/.exec(request.url);
    const name = decodeURIComponent(encoded);
    const send = (value) => response.end(JSON.stringify(value));
    if (request.method === "PUT") put(name, atob((await json(request)).content));
    if (!name) return send({ content: [...files.keys()].map((each) => modelOf(each)) });
    if (name === "unavailable") return response.writeHead(503).end();
    if (!files.has(name)) return response.writeHead(404).end();
    if (request.method === "DELETE") return send(files.delete(name));
    return api === "files" ? response.end(files.get(name).text) : send(modelOf(name));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const access = {
    server: new JupyterServer(`http://127.0.0.1:${server.address().port}`, () => "token"),
    maxFileBytes: 100,
    askKernel: async (about, paths) => (about === "links" ? paths.map(() => "0") : undefined),
  };
  return { files, put, access };
}

function mirrorOf(root) {
  const local = new LocalSide(root, join(root, "state"), []);
  const [agreed, save, asOthers] = [new Map(), async () => {}, (work) => work()];
  return new Mirror({ local, path: "copy", agreed, save, asOthers });
}

test("a server's names and sizes are not trusted", async () => {
  const { put, access } = await flatServer();
  const dir = scratch();
  const root = join(write(join(dir, "work/a/kept"), "kept"), "../..");
  const names = [
    "../out",
    "a/../../out",
    "a/kept",
    join(dir, "out"),
    "..",
    "a\0b",
    "\ud800",
    "state",
  ];
  for (const name of names) put(name, "theirs");
  put("endless", "x".repeat(1000), { size: 1 });
  put("short", "x", { size: 50 });
  for (let n = 0; n < 10; n++) put(`many-${n}`, "x".repeat(100));
  const problems = await mirrorOf(root).afterCell(access);
  expect(readdirSync(dir)).toEqual(["work"]);
  const fetched = readdirSync(root).filter((name) => name !== "a");
  expect(fetched).toEqual(Array(7).fill(expect.stringMatching(/^many-/)));
  expect(readFileSync(join(root, "a/kept"), "utf8")).toBe("kept");
  expect(problems).toHaveLength(6 + 2 + 3);
});

test("a file that a cell moved stays here until it has arrived", async () => {
  const { files, put, access } = await flatServer();
  const root = join(write(join(scratch(), "old"), "data"), "..");
  const mirror = mirrorOf(root);
  await mirror.beforeCell(access);
  files.delete("old");
  put("unavailable", "data");
  expect(await mirror.afterCell(access)).toMatchObject([
    { name: ".", reason: expect.stringContaining("503") },
  ]);
  expect(readdirSync(root)).toEqual(["old"]);
});

test("no content is lost that its own side did not replace, and every difference is named", async () => {
  const { files, put, access } = await flatServer();
  const edit = fc.record({
    side: fc.constantFrom("here", "there"),
    name: fc.constantFrom("a", "b"),
    deletes: fc.boolean(),
  });
  const edits = fc.array(edit, { maxLength: 3 });
  const top = scratch();
  let count = 0;
  const property = fc.asyncProperty(
    fc.array(fc.tuple(edits, edits), { maxLength: 5 }),
    async (cells) => {
      files.clear();
      const root = join(write(join(top, `${++count}/.keep`), ""), "..");
      const mirror = mirrorOf(root);
      const read = {
        here: (name) =>
          existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8") : undefined,
        there: (name) => files.get(name)?.text,
      };
      const wanted = new Set();
      const apply = ({ side, name, deletes }) => {
        wanted.delete(read[side](name));
        const text = `${++count}`;
        if (deletes && side === "here") rmSync(join(root, name), { force: true });
        else if (deletes) files.delete(name);
        else if (side === "here") write(join(root, name), text);
        else put(name, text);
        if (!deletes) wanted.add(text);
      };
      for (const [before, during] of [...cells, [[], []]]) {
        before.forEach(apply);
        const named = (await mirror.beforeCell(access)).map(({ name }) => name);
        expect(named).toEqual(["a", "b"].filter((name) => read.here(name) !== read.there(name)));
        during.forEach(apply);
        await mirror.afterCell(access);
        const held = ["a", "b"].flatMap((name) => [read.here(name), read.there(name)]);
        expect(held).toEqual(expect.arrayContaining([...wanted]));
      }
    },
  );
  await fc.assert(property, { seed: 31, numRuns: 60 });
});
