import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { verifyBundle } from "@benchwork/notebook-export";
import * as fc from "fast-check";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { setup, venv } from "../../../runtime-registry/src/testing/setup.ts";
import {
  IPYTHON,
  needsSandbox,
  needsTools,
  R,
  readJson,
  rerun,
  rerunInJupyter,
  testNotebook,
  write,
} from "../testing/setup.ts";

async function play(notebook, cells) {
  for (const cell of cells) {
    if (cell.note) await notebook.note(cell.note);
    else await notebook.run(cell.code ?? cell, { language: cell.language });
  }
}

function unzipped(out) {
  const entries = unzipSync(readFileSync(join(out, "bundle.zip")));
  for (const [name, bytes] of Object.entries(entries)) write(join(out, "unzipped", name), bytes);
  return {
    folder: join(out, "unzipped"),
    text: (name) => `${Buffer.from(entries[name] ?? "")}`,
    names: Object.keys(entries),
  };
}

/** Resolves to how many cells were kept. */
async function checkCase(
  registry,
  bare,
  { name, files = {}, cells, needed, inputs = [], prints, reproducible = true, claims },
) {
  const { notebook, out } = await testNotebook({ runtime: undefined, registry }, files);
  // IPython's start would be most of a small case's time, so only those that need it get it.
  const needsPackages = /pandas|numpy|("|\\n)[!%]/.test(JSON.stringify(cells));
  await notebook.useRuntime("python", needsPackages ? IPYTHON : bare);
  if (cells.some(({ language }) => language === "r")) await notebook.useRuntime("r", R);
  await play(notebook, cells);
  const proof = await notebook.handOver(out);
  await notebook.close({ forget: true });
  expect
    .soft([name, proof.verdict, proof.reason && reproducible ? proof.findings : []])
    .toEqual([name, reproducible ? "reproduced" : "differs", []]);
  expect.soft(proof.cells, name).toEqual(expect.arrayContaining(needed));
  const { text, names } = unzipped(out);
  expect
    .soft(
      proof.inputs.map(({ path }) => [path, text(path)]),
      name,
    )
    .toEqual(inputs.map((path) => [path, files[path]]));
  expect(names.map(text).join(), name).not.toContain("PRIVATE-MARK");
  if (prints) expect(text("notebook.ipynb") + text("notebook.r.ipynb"), name).toContain(prints);
  if (claims)
    expect(Object.fromEntries(proof.claims.map(({ text, cell }) => [text, cell]))).toEqual(claims);
  return proof.cells.length;
}

test.for([
  ["the project's", new URL("../../fixtures/hand-over.json", import.meta.url)],
  [
    "the reference",
    process.env.BENCHWORK_DATA && join(process.env.BENCHWORK_DATA, "hand-over/cases.json"),
  ],
])(
  "%s cases get the right verdict, inputs and claims, with few cells",
  { timeout: 600_000 },
  async ([, file], context) => {
    needsSandbox(context);
    needsTools(context);
    context.skip(!file, "needs BENCHWORK_DATA");
    const cases = JSON.parse(readFileSync(file, "utf8"));
    const { registry, dir } = await setup();
    const bare = venv(join(dir, "venv"));
    for (const runtime of [bare, IPYTHON, R]) await registry.enable(runtime);
    const extra = {};
    for (const each of cases)
      extra[each.name] = (await checkCase(registry, bare, each)) - each.needed.length;
    const sum = (counts) => counts.reduce((a, b) => a + b);
    const needed = sum(cases.map((each) => each.needed.length));
    expect(sum(Object.values(extra)), JSON.stringify(extra)).toBeLessThanOrEqual(0.1 * needed);
  },
);

const name = fc.constantFrom("a", "b", "c");
const file = fc.constantFrom("in.txt", "made.txt");
const digit = fc.integer({ min: 0, max: 9 });
const of = (...parts) => ({ map: (make) => fc.tuple(...parts).map((values) => make(...values)) });
const anyCell = fc.oneof(
  of(name, digit).map((x, n) => `${x} = [${n}]`),
  of(name, name).map((x, y) => `${x} = ${y}`),
  of(name, name).map((x, y) => `box = {'x': ${x}}; ${y} = list(${x})`),
  of(name, digit).map((x, n) => `${x}.append(${n})`),
  of(digit).map((n) => `box['x'].append(${n})`),
  of(name).map((x) => `def grow(): ${x}.append(len(${x}))`),
  fc.constant("grow()"),
  of(name).map((x) => `${x}.append(random.randrange(100))`),
  of(digit).map((n) => `random.seed(${n})`),
  of(name, file, fc.constantFrom("w", "a")).map(
    (x, f, mode) => `with open('${f}', '${mode}') as f: f.write(str(${x}))`,
  ),
  of(name, file).map((x, f) => `${x} = [len(open('${f}').read())]`),
  of(name).map((x) => `${x}.append(7); 1 / 0`),
  // The analysis cannot see this change, so only the check can save the verdict.
  of(name).map(
    (x) => `import builtins; builtins.__dict__.setdefault('hidden', []).extend(${x}); pass`,
  ),
  of(name).map((x) => `print(${x})`),
);
const LAST =
  "print(a, b, c, random.random(), open('in.txt').read(), getattr(__import__('builtins'), 'hidden', 0))";

test("every bundle that is called reproduced gives its outputs in a plain interpreter", async (context) => {
  needsSandbox(context);
  const verdicts = [];
  const steps = fc.array(fc.tuple(anyCell, fc.nat(14)), { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const { notebook, out, runtime } = await testNotebook({}, { "in.txt": "first" });
    await notebook.run("import random; random.seed(0); a, b, c = [1], [2], [3]");
    for (const [code, choice] of steps) {
      const edited = choice === 0 && notebook.history.branch.cells.slice(1).at(-2);
      await (edited
        ? notebook.edit(edited.number, `${code}; pass`)
        : notebook.run(`${code}; pass`));
    }
    await notebook.run(LAST);
    const { verdict } = await notebook.handOver(out);
    const wasEdited = notebook.history.cells.some(({ replaces }) => replaces);
    await notebook.close({ forget: true });
    verdicts.push(verdict);
    if (!wasEdited) expect(verdict).toBe("reproduced");
    if (verdict !== "reproduced") return;
    const [now, shown] = rerun(runtime, "notebook.ipynb", unzipped(out).folder);
    expect(now).toEqual(shown);
  });
  await fc.assert(property, {
    seed: 28,
    numRuns: Number(process.env.BENCHWORK_RUNS ?? 12),
    endOnFailure: true,
  });
  expect(new Set(verdicts)).toEqual(new Set(["reproduced", "differs"]));
}, 900_000);

test("a bundle runs in plain Jupyter, past a failure that it needs", async (context) => {
  needsSandbox(context);
  needsTools(context);
  const { notebook, out } = await testNotebook({ runtime: IPYTHON }, { "data/t.csv": "n\n1\n2\n" });
  await play(notebook, [
    "import pandas as pd",
    "t = pd.read_csv('data/t.csv'); t.oops",
    "t.head()",
    "t.n.sum()",
  ]);
  expect(await notebook.handOver(out)).toMatchObject({
    verdict: "reproduced",
    cells: [1, 2, 4],
    dropped: [3],
  });
  const { folder, text } = unzipped(out);
  const [now, shown] = rerunInJupyter("notebook.ipynb", folder);
  expect([now, shown.length]).toEqual([shown, 3]);
  expect(text("requirements.txt")).toMatch(/^pandas==\d/m);
  expect(text("requirements.txt")).not.toContain("scikit");
  expect(verifyBundle(readFileSync(join(out, "bundle.zip"))).ok).toBe(true);
});

test.for([
  [
    "import random\nprint(random.Random(1).random(), random.random())",
    "differs",
    /other output.*no seed/,
  ],
  [
    "import time\nopen('t', 'w').write(str(time.time()))\nNone",
    "differs",
    /other content to t.*clock/,
  ],
  ["print(open('.env').read())", "not-checked", /\.env.*credentials/],
  ["print(open('TOP/outside.txt').read())", "not-checked", /outside\.txt.*--allow-read/],
  [
    "import socket\nsocket.create_connection(('127.0.0.1', PORT)).close()",
    "not-checked",
    /--allow-network/,
  ],
])("%j is %s, and says why", async ([code, verdict, why], context) => {
  needsSandbox(context);
  const { notebook, out, top } = await testNotebook({}, { ".env": "PRIVATE-MARK" });
  write(join(top, "outside.txt"), "far");
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  context.onTestFinished(() => server.close());
  await new Promise((resolve) => server.once("listening", resolve));
  expect(
    (await notebook.run(code.replace("TOP", top).replace("PORT", server.address().port))).status,
  ).toBe("ok");
  const proof = await notebook.handOver(out);
  expect(proof).toMatchObject({ verdict, cell: 1, inputs: [] });
  expect(`${proof.reason} ${proof.findings[0].cause}`).toMatch(why);
  expect(readdirSync(out).sort()).toEqual([
    "bundle.zip",
    "notebook.ipynb",
    "proof.json",
    "report.html",
    "trajectory.json",
  ]);
});

test("the report links each number to its output, or marks it", async (context) => {
  needsSandbox(context);
  const { notebook, out } = await testNotebook();
  await play(notebook, [
    "print(0.1234)",
    "'dead end'",
    "print('done')",
    { note: "It is 12.3%, up 40." },
  ]);
  await notebook.handOver(out);
  const report = readFileSync(join(out, "report.html"), "utf8");
  const [, anchor] = /<a href="#([^"]+)"[^>]*>12\.3<\/a>%/.exec(report);
  for (const part of [`id="${anchor}"`, "gave the same results", "<details", ">40</mark>"])
    expect(report).toContain(part);
  expect(report).not.toContain("dead end");
  expect((await notebook.handOver(out, { cells: [3] })).claims.map(({ cell }) => cell)).toEqual([
    null,
    null,
  ]);
});

test("it takes inputs as they were, and withholds one that holds a key", async (context) => {
  needsSandbox(context);
  const files = { "README.md": "mine", "config.txt": `ghp_${"Ab3".repeat(12)}` };
  const { notebook, out, workspace } = await testNotebook({}, files);
  await notebook.run("print(open('README.md').read(), len(open('config.txt').read()))");
  rmSync(join(workspace, "README.md"));
  const proof = await notebook.handOver(out);
  expect(proof).toMatchObject({
    verdict: "reproduced",
    inputs: [{ storedAs: "bundled-inputs/README.md" }, { withheld: "it holds a credential" }],
  });
  const { names, text } = unzipped(out);
  expect([text("bundled-inputs/README.md"), names.includes("config.txt")]).toEqual(["mine", false]);
  expect(existsSync(join(workspace, "README.md"))).toBe(false);
});

test("it replaces its own files and no others, and a cancelled one writes nothing", async (context) => {
  needsSandbox(context);
  const { notebook, out } = await testNotebook();
  await expect(notebook.handOver(out)).rejects.toMatchObject({ code: "no_results" });
  await notebook.run("1");
  const stop = new AbortController();
  await expect(
    notebook.handOver(out, { signal: stop.signal, onProgress: () => stop.abort() }),
  ).rejects.toMatchObject({ code: "cancelled" });
  expect(readdirSync(out)).toEqual([]);
  await notebook.handOver(out);
  await notebook.run("2");
  await notebook.handOver(out);
  expect(readJson(out, "proof.json").cells).toEqual([2]);
  writeFileSync(join(out, "notebook.ipynb"), "edited");
  await expect(notebook.handOver(out)).rejects.toMatchObject({ code: "file_exists" });
  expect(readFileSync(join(out, "notebook.ipynb"), "utf8")).toBe("edited");
});
