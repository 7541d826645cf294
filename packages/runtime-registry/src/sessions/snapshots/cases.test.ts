import { join } from "node:path";
import { expect, test } from "vitest";
import { workspaceSession } from "../../testing/sessions.ts";
import { readJson, textOf, write } from "../../testing/setup.ts";
import {
  IPYTHON_CASES,
  PYTHON_CASES,
  R_CASES,
  RANDOM_CASE,
  SCIENTIFIC_CASES,
} from "../../testing/snapshot-cases.ts";

const namesOf = ({ skipped }) => skipped.map(({ name }) => name).sort();

test.for([
  ["bare Python", false, { ...PYTHON_CASES, ...RANDOM_CASE }],
  ["the newest Python", false, { ...PYTHON_CASES, ...RANDOM_CASE }],
  ["IPython", true, { ...PYTHON_CASES, ...SCIENTIFIC_CASES, ...IPYTHON_CASES, ...RANDOM_CASE }],
  ["R with repr", true, R_CASES],
])("%s, sandbox %s: every case is exact or reported", async ([driver, sandbox, table], context) => {
  const { run, session } = await workspaceSession(driver, { sandbox }, {}, context);
  const cases = Object.entries(table);
  const errorsOf = async (code) =>
    (await run(code)).outputs
      .filter(({ type }) => type === "error")
      .map(({ name, message }) => `${name}: ${message}`);
  for (const [name, [setup]] of cases) expect(await errorsOf(setup), name).toEqual([]);

  const first = await session.snapshot();
  expect(first.error).toBeUndefined();
  const unsaved = cases.flatMap(([, [, expected]]) => (Array.isArray(expected) ? expected : []));
  expect.soft(namesOf(first), JSON.stringify(first.skipped)).toEqual(unsaved.toSorted());
  await session.restart();
  const restored = await session.restore(first.id);
  expect(restored.error).toBeUndefined();
  const changed = cases.flatMap(([, [, expected]]) => expected.onRestore ?? []);
  expect
    .soft(namesOf(restored), JSON.stringify(restored.skipped))
    .toEqual([...unsaved, ...changed].sort());

  // What was restored must itself survive a snapshot.
  expect(await run("")).toMatchObject({ freshKernel: false });
  const second = await session.snapshot();
  expect.soft(second.skipped).toEqual([]);
  await session.restart();
  expect((await session.restore(second.id)).error).toBeUndefined();
  // Later cases' checks may draw random numbers, so the last set up is checked first.
  for (const [name, [, check]] of cases.reverse()) {
    if (typeof check !== "string") continue;
    expect
      .soft(await errorsOf(table === R_CASES ? `stopifnot(${check})` : `assert (${check})`), name)
      .toEqual([]);
  }
});

test.for([
  ["IPython", "python"],
  ["R with repr", "r"],
])("%s: the shared cases are exact", async ([driver, language], context) => {
  const data = process.env.BENCHWORK_DATA;
  context.skip(!data, "needs the shared cases: set BENCHWORK_DATA");
  const { run, session, cwd } = await workspaceSession(driver, {}, {}, context);
  const all = readJson(join(data, "snapshots/cases.json"));
  const cases = all.filter((each) => each.language === language);
  for (const { name, files = {}, setup } of cases) {
    for (const [path, content] of Object.entries(files)) write(join(cwd, path), content);
    expect(await run(setup), name).toMatchObject({ ok: true });
  }
  const { id } = await session.snapshot();
  const probe = () => Promise.all(cases.map(async (each) => textOf(await run(each.probe))));
  const before = await probe();
  expect(before).not.toContain("");
  await session.restart();
  expect(await session.restore(id)).toMatchObject({ ok: true, skipped: [] });
  expect(await probe()).toEqual(before);
});

test("a result that was only shown is kept or reported", async (context) => {
  const options = { maxSnapshotBytes: 1e7 };
  const { run, session } = await workspaceSession("IPython", options, {}, context);
  for (const code of [
    "import numpy as np, fractions; np.ones(2**20)",
    "[fractions.Fraction(n) for n in range(500)]",
    "(n for n in [])",
    "from matplotlib.lines import Line2D; [Line2D([], [])]",
    "lazy = (n for n in []); lazy",
  ])
    await run(code);
  expect(namesOf(await session.snapshot())).toEqual(["Out[3]", "lazy"]);
  await run("count = len(Out)");
  const { id } = await session.snapshot();
  await session.restart();
  expect(namesOf(await session.restore(id))).toEqual(["Out[3]", "Out[4]", "lazy"]);
  expect(textOf(await run("print(Out[1].sum(), _2[-1], [*Out])"))).toBe("1048576.0 499 [1, 2]\n");
  await run("large = np.zeros(2**20)");
  expect(namesOf(await session.snapshot())).toEqual(expect.arrayContaining(["Out[1]", "Out[2]"]));
});

test("a hard link that a restore breaks is reported", async () => {
  const { run, session } = await workspaceSession("bare Python");
  await run("import os; open('a', 'w').write('1'); os.link('a', 'b')");
  const { id } = await session.snapshot({ files: true });
  await run("open('a', 'w').write('22')");
  expect(namesOf(await session.restore(id))).toEqual(["a", "b"]);
  expect(textOf(await run("open('a').read() + open('b').read()"))).toBe("'11'");
});

test.for([
  [
    "bare Python",
    "import subprocess; subprocess.Popen(['sleep', '60']); open('/var/tmp/a', 'w').write('a')",
    [/^\/var\/tmp\/a$/, /^process \d+$/],
  ],
  [
    "bare R",
    "writeLines('a', tempfile()); writeLines('a', '/var/tmp/a'); RNGkind(normal.kind = 'Box-Muller')",
    [/Rtmp.*file/, /^\/var\/tmp\/a$/, /Box-Muller/],
  ],
])("%s: what ends with the kernel is reported", async ([driver, code, names], context) => {
  const { run, session } = await workspaceSession(driver, { sandbox: true }, {}, context);
  await run(code);
  expect(namesOf(await session.snapshot())).toEqual(
    names.map((each) => expect.stringMatching(each)),
  );
});
