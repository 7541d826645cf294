import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { setup } from "../../../runtime-registry/src/testing/setup.ts";
import { verify } from "../hand-over/verify.ts";
import {
  benchwork,
  connect,
  needsSandbox,
  notebookOf,
  places,
  readJson,
  rerun,
  write,
} from "../testing/setup.ts";

test("a client's session is recorded, resumed with its variables, exported and handed over", async (context) => {
  needsSandbox(context);
  const where = places({ "t.csv": "3\n4\n", ".env": "KEY=1" });
  const { root, top, workspace, runtime } = where;
  await (await connect(where)).client.close();
  const first = await connect(where, "--session", "Été");
  expect(first.client.getInstructions()).toMatch(/Cells run in .*sandbox.*add_note.*hand_over/s);
  await first.call("run_cell", {
    code: "import os, random\nn = sum(map(int, open('t.csv'))); drawn = random.random()",
  });
  expect(await first.call("run_cell", { code: "open('.env').read()" })).not.toContain("KEY=1");
  const drawn = (await first.call("run_cell", { code: "drawn" })).split("\n")[1];
  const second = await benchwork("mcp", "--root", root, "--session", "Été");
  expect([second.status, second.stderr]).toEqual([1, expect.stringContaining("session_in_use")]);
  await first.client.close();

  const { call } = await connect(where, "--session", "Été");
  expect(await call("run_cell", { code: "drawn" })).toBe(`[Cell 4]\n${drawn}`);
  await call("run_cell", { code: "print(n)" });
  expect(JSON.parse((await benchwork("sessions", "--root", root, "--json")).stdout)).toEqual([
    { id: "Été", workspace, cells: 5, updatedAt: expect.any(String) },
  ]);
  const atif = await benchwork("export", "--root", root, "--format", "atif", "--out", "-");
  expect(JSON.parse(atif.stdout).steps).toHaveLength(5);
  const mine = write(join(top, "mine.ipynb"), "mine");
  expect((await benchwork("export", "--root", root, "--out", mine)).stderr).toContain(
    "file_exists",
  );
  expect((await benchwork("export", "nope", "--root", root)).stderr).toMatch(
    /unknown_session.*Été/,
  );

  const out = join(top, "out");
  const handed = await benchwork("hand-over", "--root", root, "--out", out, "--json");
  expect([handed.status, JSON.parse(handed.stdout)]).toEqual([0, readJson(out, "proof.json")]);
  expect(readJson(out, "proof.json")).toMatchObject({ cells: [1, 5], inputs: [{ path: "t.csv" }] });
  const verified = await benchwork(
    "verify",
    join(out, "bundle.zip"),
    "--root",
    join(top, "other"),
    "--runtime",
    runtime,
  );
  expect([verified.status, verified.stdout]).toEqual([0, expect.stringMatching(/^reproduced/)]);
  expect((await benchwork("hand-over", "--root", root, "--out", out, "--cell", "4")).status).toBe(
    1,
  );
});

test("through cells, edits, moves and kills, an exported notebook gives what it shows", async (context) => {
  needsSandbox(context);
  const cells = [
    "n += 1; print(n)",
    "rows.append(n); print(rows)",
    "print(n, open('log').read())",
    "with open('log', 'a') as f: f.write(str(n))",
    "n *= 2; 1 / 0",
  ];
  const kinds = fc.constantFrom(
    "cell",
    "cell",
    "cell",
    "cell",
    "checkpoint",
    "revert",
    "fork",
    "undo",
    "edit",
    "kill",
  );
  const steps = fc.array(fc.tuple(kinds, fc.nat()), { minLength: 16, maxLength: 16 });
  const property = fc.asyncProperty(steps, fc.boolean(), async (steps, edits) => {
    const where = places({ log: "" });
    let server = await connect(where, "--session", "s");
    await server.call("run_cell", { code: "n, rows = 0, []" });
    const checkpoints = ["k1"];
    await server.call("checkpoint");
    let last;
    for (const [kind, choice] of steps) {
      const code = cells[choice % cells.length];
      if (kind === "kill")
        server = await server.kill().then(() => connect(where, "--session", "s"));
      else if (kind === "checkpoint")
        checkpoints.push(/k\d+/.exec(await server.call("checkpoint"))[0]);
      else if (kind === "cell") last = Number(/\d+/.exec(await server.call("run_cell", { code })));
      else if (kind !== "edit")
        await server.call(kind, { checkpoint: checkpoints[choice % checkpoints.length] });
      else if (edits && last) await server.call("edit_cell", { cell: last, code });
    }
    await server.kill();
    const file = join(where.top, "s.ipynb");
    await benchwork("export", "--root", where.root, "--out", file);
    const [now, shown] = rerun(where.runtime, file, places({ log: "" }).workspace);
    // The export may say that an output no longer follows, but only after an edit.
    const warned = shown.findIndex((text) => text.includes("text/plain"));
    if (!edits) expect(warned).toBe(-1);
    const sure = warned === -1 ? undefined : warned;
    expect(now.slice(0, sure)).toEqual(shown.slice(0, sure));
  });
  await fc.assert(property, {
    seed: 26,
    numRuns: Number(process.env.BENCHWORK_RUNS ?? 3),
    endOnFailure: true,
  });
}, 900_000);

async function ranNotebook(cells, files) {
  const where = places({ ...files, "my notes.ipynb": notebookOf(cells) });
  const [file, out] = [join(where.workspace, "my notes.ipynb"), join(where.top, "out")];
  const flags = ["--root", where.root, "--runtime", where.runtime];
  const ran = await benchwork("run", file, "--out", out, ...flags);
  const verify = async (path) => {
    const { status, stdout, stderr } = await benchwork("verify", path, "--json", ...flags);
    return { status, stderr, ...JSON.parse(stdout || "{}") };
  };
  return { ...where, file, out, flags, ran, verify };
}

test("run goes past failures and crashes, writes four documents, and replaces only its own", async () => {
  const cells = [
    { cell_type: "markdown", source: "# Tides" },
    "1 / 0",
    "import os; os._exit(1)",
    "print(open('data.txt').read())",
  ];
  const { ran, out, file, flags, workspace } = await ranNotebook(cells, {
    "data.txt": "high water",
  });
  expect(ran.status, ran.stderr).toBe(0);
  expect(
    ran.stdout
      .trim()
      .split("\n")
      .map((path) => basename(path)),
  ).toEqual(["notebook.ipynb", "report.html", "bundle.zip", "trajectory.json"]);
  expect(ran.stderr).toContain("Code cells run: 3. Failed: 2, 3.");
  expect(readFileSync(join(out, "report.html"), "utf8")).toMatch(/<h1.*Tides.*high water/s);
  expect((await benchwork("run", file, "--out", out, ...flags)).status).toBe(0);
  write(join(workspace, "notebook.ipynb"), "mine");
  expect((await benchwork("run", file, "--out", workspace, ...flags)).stderr).toContain(
    "file_exists",
  );
  expect(readFileSync(join(workspace, "notebook.ipynb"), "utf8")).toBe("mine");
});

test("verify names each cell of a notebook that differs, and changes nothing beside it", async (context) => {
  needsSandbox(context);
  const cells = [
    "print(1)",
    "print(open('n').read()); open('n', 'w').write('changed')",
    "print(3)",
  ];
  const { out, verify, file } = await ranNotebook(cells, { n: "2" });
  write(join(out, "n"), "2");
  const before = readdirSync(out);
  expect(await verify(join(out, "notebook.ipynb"))).toMatchObject({
    status: 0,
    verdict: "reproduced",
  });
  expect([readdirSync(out), readFileSync(join(out, "n"), "utf8")]).toEqual([before, "2"]);
  write(join(out, "n"), "5");
  expect(await verify(join(out, "notebook.ipynb"))).toMatchObject({
    status: 1,
    verdict: "differs",
    findings: [{ cell: 2, recorded: "2", now: "5" }],
  });
  expect(await verify(file)).toMatchObject({ status: 1, verdict: "not-checked" });
});

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Changes a bundle. With `resealed`, its hashes are made to fit again, as a forger would. */
function altered(bundle, changes, resealed) {
  const entries = unzipSync(bundle);
  for (const [name, change] of Object.entries(changes)) {
    const before = Buffer.from(entries[name] ?? "");
    entries[name] = Buffer.from(change(`${before}`));
    if (resealed)
      entries["proof.json"] = Buffer.from(
        `${Buffer.from(entries["proof.json"])}`.replace(sha256(before), sha256(entries[name])),
      );
  }
  const files = Object.entries(entries)
    .filter(([name]) => name !== "manifest.json")
    .map(([name, bytes]) => ({ name, size: bytes.length, sha256: sha256(bytes) }));
  if (resealed)
    entries["manifest.json"] = Buffer.from(
      JSON.stringify({ version: 1, session_id: "s", branch_id: "s", files }),
    );
  return zipSync(entries);
}

test("one changed digit of an output or an input is always a difference, and no path leaves the folder", async (context) => {
  needsSandbox(context);
  const {
    root,
    top,
    runtime,
    verify: verifyByCommand,
  } = await ranNotebook(
    ["rows = open('t.csv').read().split()", "print(rows, sum(map(float, rows)) / 7)"],
    { "t.csv": "12.5\n340\n" },
  );
  const out = join(top, "handed");
  expect((await benchwork("hand-over", "--root", root, "--out", out)).status).toBe(0);
  const { registry } = await setup();
  await registry.enable(runtime);
  const options = { registry, runtimeFor: () => runtime };
  const bundle = readFileSync(join(out, "bundle.zip"));
  const verdictOn = (changes, resealed) =>
    verify(write(join(top, "other.zip"), altered(bundle, changes, resealed)), options);
  const forged = (text) => text.replace('"claims": []', '"claims": [{ "text": "1", "cell": 2 }]');
  expect(await verdictOn({ "proof.json": forged }, true)).toMatchObject({
    verdict: "reproduced",
    claims: [],
  });

  const change = fc.tuple(fc.constantFrom("t.csv", "notebook.ipynb"), fc.nat(), fc.boolean());
  const property = fc.asyncProperty(change, async ([name, choice, resealed]) => {
    const changeDigit = (text) => {
      const digits = [...text.matchAll(name === "t.csv" ? /\d/g : /(?<="\['.*)\d/g)];
      const { 0: digit, index } = digits[choice % digits.length];
      return text.slice(0, index) + ((Number(digit) + 1) % 10) + text.slice(index + 1);
    };
    expect(await verdictOn({ [name]: changeDigit }, resealed)).toMatchObject({
      verdict: "differs",
    });
  });
  await fc.assert(property, {
    seed: 28,
    numRuns: Number(process.env.BENCHWORK_RUNS ?? 8),
    endOnFailure: true,
  });

  const outward = (text) => text.replace('"t.csv"', '"../up"');
  for (const changes of [{ "../up": () => "x" }, { "proof.json": outward }])
    await expect(verdictOn(changes, true)).rejects.toMatchObject({ code: "unsafe_path" });
  writeFileSync(join(top, "cut.zip"), bundle.subarray(0, 300));
  expect(await verifyByCommand(join(top, "cut.zip"))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^benchwork: \w+: .*\n$/),
  });
}, 900_000);
