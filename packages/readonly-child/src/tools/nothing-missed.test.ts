import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { rgPath as bundledRg } from "@vscode/ripgrep";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { MARKER, writeTree } from "../testing/tree.ts";
import { createWorld, toolsFor } from "../testing/world.ts";

const { newFolder } = await createWorld();
const over = (files, options = {}) => toolsFor({ cwd: writeTree(newFolder(), files), ...options });
const REPOSITORY = { ".git/HEAD": "ref: refs/heads/main\n" };
const needle = { pattern: "needle" };

test("finds text in a large file, in UTF-16 and deep in a long line", async () => {
  const run = await over({
    "big.log": `${"filler\n".repeat(2_600_000)}needle\n`,
    "long.json": `${"é".repeat(9000)}needle${"x".repeat(9000)}`,
    "wide.txt": Buffer.from(`\uFEFFcafé\r\n${"a".repeat(900)}needle\r\n`, "utf16le"),
  });
  expect((await run("grep", needle)).split("\n")).toEqual([
    "big.log:2600001: needle",
    expect.stringMatching(
      /^long.json:1: …é+needlex+… \[line cut; read on at offset=1 column=\d+\]$/,
    ),
    expect.stringMatching(/^wide.txt:2: …a+needle$/),
  ]);
  expect(await run("grep", { pattern: "café", path: "wide.txt" })).toBe("wide.txt:1: café");
});

test("names files with a NUL, and searches one that is named", async () => {
  const run = await over({
    "run.sh": "echo \0\nneedle\n",
    "late.txt": `${"a\n".repeat(99_000)}\0\nneedle`,
  });
  expect(await run("grep", needle)).toMatch(/Binary files match.*late.txt \(1\), run.sh \(1\)/);
  expect(await run("grep", { ...needle, path: "run.sh" })).toBe("run.sh:2: needle");
});

test("says that a file is not UTF-8 when that could hide a match", async () => {
  const run = await over({
    "old.txt": Buffer.from("caf\xe9 needle\n", "latin1"),
    "new.txt": "thé",
    "latin.gz": gzipSync(Buffer.from("caf\xe9 ", "latin1")),
  });
  for (const pattern of ["café", "caf. n"]) {
    expect(await run("grep", { pattern })).toMatch(/Not UTF-8.*: latin.gz, old.txt\]$/);
  }
  expect(await run("grep", needle)).toMatch(/^old.txt:1: caf\uFFFD needle.*not UTF-8/s);
  expect(await run("grep", { pattern: "absent" })).toBe("No matches found.");
});

test("names ignored files that match, but no hidden one, and reaches them on request", async () => {
  const files = { "data/README": "", "data/a.csv": "needle", "data/.env": `needle ${MARKER}` };
  const parent = writeTree(newFolder(), { ...REPOSITORY, ".gitignore": "*.csv\n.env", ...files });
  const run = await toolsFor({ cwd: join(parent, "data") });
  expect(await run("grep", needle)).toMatch(/includeIgnored: a.csv \(1\)\]$/);
  expect(await run("grep", { ...needle, includeIgnored: true })).toBe("a.csv:1: needle");
  expect(await run("find", { pattern: "*", includeIgnored: true })).toBe("README\na.csv");

  writeTree(parent, { ".gitignore": "*" });
  expect(await run("grep", needle)).toBe("a.csv:1: needle");
});

test("a large ignored folder is named once, and leaves room for the other ignored files", async () => {
  const modules = Array.from({ length: 300 }, (_, at) => [`app/modules/m${at}/index.js`, "needle"]);
  const run = await over({
    ...REPOSITORY,
    ...Object.fromEntries(modules),
    ".gitignore": "modules/\n*.csv",
    "app/main.js": "",
    "data/a.csv": "needle",
  });
  expect(await run("grep", needle)).toMatch(/: app\/modules \(300\), data\/a.csv \(1\)\]$/);
});

test("ignored installed packages are named and not searched; others are searched", async () => {
  const run = await over({
    ...REPOSITORY,
    ".gitignore": ".venv\n/*/node_modules",
    ".venv/a.py": "needle",
    "[app]/package.json": "",
    "[app]/node_modules/a.js": "needle",
    "node_modules/kept.js": "needle",
  });
  expect(await run("grep", needle)).toMatch(
    /^node_modules\/kept.js:1: needle\n\n\[Installed.*: .venv, \[app\]\/node_modules\]$/,
  );
  expect((await run("grep", { ...needle, includeIgnored: true })).split("\n")).toHaveLength(3);
});

test("a slip in a glob or a pattern is not taken for an absent text", async () => {
  const run = await over({ "app/src/a.ts": "needle" });
  for (const glob of ["*.ts,*.tsx", "*.py *.ts", "*.TS", "src/", "src/*.ts"]) {
    expect(await run("grep", { ...needle, glob })).toMatch(/fit: app\/src\/a.ts\]\n\[No file fits/);
    expect(await run("find", { pattern: glob })).toMatch(/nearly fit: app\/src\/a.ts\]$/);
  }
  expect(await run("grep", { ...needle, glob: "*.{py,{r,R},jl}" })).toContain("No file fits");
  expect(await run("grep", { ...needle, glob: "*.{py, ts}" })).toBe("app/src/a.ts:1: needle");
  expect(await run("grep", { pattern: "pin\\|needle" })).toContain("write a|b");
  expect(await run("grep", { pattern: "absent", glob: "*.ts" })).toBe("No matches found.");
  expect(await run("find", { pattern: "*.{py,r}" })).toBe("No files found.");
});

test("includeIgnored covers notebooks and other encodings as any search does", async () => {
  const notebook = (source) => JSON.stringify({ cells: [{ cell_type: "code", source }] });
  const run = await over({
    ...REPOSITORY,
    ".gitignore": "out/",
    "a.ipynb": notebook('x\nf("é")'),
    "empty.ipynb": '{"cells":[]}',
    "out/b.ipynb": notebook('f("é")\n\nf("é")\n\n'),
    "out/old.ipynb.txt": Buffer.from('f("é")', "latin1"),
  });
  const query = { pattern: 'f("é")', literal: true, glob: "*.ipynb*", includeIgnored: true };
  expect(await run("grep", { ...query, filesOnly: true })).toMatch(
    /^a.ipynb \(1\)\nout\/b.ipynb \(2\)\n\n\[Not UTF-8.*: out\/old.ipynb.txt\]$/,
  );
});

test("when searching everything is too slow, it names what it left out", async () => {
  const script = `#!/bin/sh\ncase "$*" in *--regexp*"--no-ignore "*) exec sleep 60;; esac\nexec '${bundledRg}' "$@"\n`;
  const rgPath = join(writeTree(newFolder(), { rg: script }), "rg");
  chmodSync(rgPath, 0o755);
  const files = {
    ".gitignore": "out/",
    "out/a": "",
    "out/b": "",
    "logs/big": " ".repeat(17e6),
    x: "needle",
  };
  const run = await over({ ...REPOSITORY, ...files }, { rgPath });
  expect(await run("grep", needle)).toMatch(
    /^x:1: needle\n\n\[.*too long.*: logs\/big, out\/a, out\/b\]$/,
  );
});

test("every file that matches is shown, or named with its count", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(300), { maxLength: 25 }),
      fc.integer({ min: 1, max: 120 }),
      async (counts, limit) => {
        const files = counts.map((count, at) => [`f${at}.txt`, "needle\n".repeat(count)]);
        const result = await (await over(Object.fromEntries(files)))("grep", { ...needle, limit });
        const shown = counts.map((_, at) => result.split(`f${at}.txt:`).length - 1);
        for (const [at, count] of counts.entries()) {
          expect(shown[at] === count || result.includes(`f${at}.txt (${count})`)).toBe(true);
          if (limit >= counts.length) expect(shown[at] > 0).toBe(count > 0);
        }
      },
    ),
    { seed: 4, numRuns: 15 },
  );
});

test("a typed name opens its one look-alike, and confinement still holds", async () => {
  const [decomposed, narrow] = ["re\u0301sume\u0301", "Shot 9.41\u202fAM.txt"];
  const files = {
    [`${decomposed}/${narrow}`]: "cafe\u0301",
    "a\u00a0b": "",
    "a\u202fb": "",
    "my\u202fkey": MARKER,
  };
  const run = await over(files, { deny: ["my\u202fkey"] });
  expect(await run("read", { path: "résumé/Shot 9.41 AM.txt" })).toBe("1\tcafe\u0301");
  expect(await run("find", { pattern: "résumé/* AM.txt" })).toBe(`${decomposed}/${narrow}`);
  expect(await run("grep", { pattern: "café" })).toContain(narrow);
  expect(await run("read", { path: "a b" })).toContain("Several names");
  expect(await run("read", { path: "my key" })).toBe("ERROR No such file or directory.");
});

test("a notebook reads as cells, and grep gives the same line numbers", async () => {
  const outputs = [
    { output_type: "stream", text: ["rows: 3\n"] },
    {
      output_type: "display_data",
      data: { "image/png": `needle${"A".repeat(9000)}`, "text/plain": "<Figure>" },
    },
    { output_type: "error", traceback: ["\x1b[31mKeyError\x1b[0m"] },
  ];
  const cells = [
    { cell_type: "markdown", source: `![](data:image/png;base64,${"B".repeat(200)})` },
    { cell_type: "code", source: ["import x\n", 'df["depth"]'], outputs },
  ];
  const run = await over({
    "a.IPYNB": `\uFEFF${JSON.stringify({ cells })}`,
    "cut.ipynb": '{"cells": [',
  });
  expect((await run("read", { path: "a.IPYNB" })).replace(/^\d+\t/gm, "").split("\n")).toEqual([
    ...["--- cell 1 (markdown)", "![](data:image/png;base64,[not shown])"],
    ...["--- cell 2 (code)", "import x", 'df["depth"]', "--- output"],
    ...["rows: 3", "<Figure>", "[not shown: image/png]", "KeyError"],
  ]);
  expect(await run("grep", { pattern: 'df["depth"]', literal: true })).toMatch(
    /^a.IPYNB:5: df\["depth"\]\n\n\[Searched as stored.*cut.ipynb\]$/,
  );
  expect(await run("grep", { ...needle, glob: "a.*" })).toMatch(
    /only in what read leaves out.*: a.IPYNB\]$/,
  );
  expect(await run("read", { path: "cut.ipynb" })).toMatch(/^ERROR .*could not be converted.*raw/);
  expect(await run("read", { path: "cut.ipynb", raw: true })).toBe('1\t{"cells": [');
});

test("a host's reader gets the bytes of files that pass confinement", async () => {
  const reader = vi.fn((bytes, { path }) => `${path}\n${Buffer.from(bytes).reverse()}`);
  const options = { readers: { PDF: reader }, deny: ["secret.pdf"] };
  const run = await over({ "a.pdf": "eldeen", "secret.pdf": MARKER }, options);
  expect(await run("read", { path: "secret.pdf" })).toContain("hidden");
  expect(await run("grep", needle)).toMatch(/give one as path: a.pdf\]$/);
  expect(reader).not.toHaveBeenCalled();
  expect(await run("read", { path: "a.pdf" })).toBe("1\ta.pdf\n2\tneedle");
  expect(await run("grep", { ...needle, path: "a.pdf" })).toBe("a.pdf:2: needle");
});

test("searches gzip and workbooks, and names each file that it could not search", async () => {
  const run = await over({
    ...REPOSITORY,
    ".gitignore": "raw/",
    ".env.gz": gzipSync(`needle ${MARKER}`),
    "a.csv.gz": gzipSync("\uFEFFhay\r\nneedle\r\n"),
    "all.tar.gz": gzipSync("\0needle"),
    "b.parquet": "PAR1",
    "raw/c.gz": gzipSync("needle"),
    "tides.XLSX": readFileSync(new URL("../../fixtures/tides.xlsx", import.meta.url)),
  });
  expect((await run("grep", needle)).split("\n")).toEqual([
    "a.csv.gz:2: needle",
    "tides.XLSX:6: row 3\t\ta needle in two lines",
    "",
    expect.stringMatching(/^.Not searched.*includeIgnored: raw\/c.gz.$/),
    expect.stringMatching(/^.Not searched.*as path: all.tar.gz.$/),
    expect.stringMatching(/^.Not searched.*: b.parquet.$/),
  ]);
  expect((await run("read", { path: "tides.XLSX", limit: 4 })).split("\n").slice(0, 4)).toEqual([
    "1\t--- sheet Tides",
    "2\trow 1\tport\tday\tlevel",
    "3\trow 2\tSaint-Malo & Brest\t2026-03-21\t12.5",
    "4\trow 1048576\tXFD1048576: far",
  ]);
});

test("a file with CR line ends, and a notebook with NaN, read as clean ones do", async () => {
  const cells =
    '[{"cell_type": "code", "source": "NaN needle", "metadata": {"a": [NaN, -Infinity]}}]';
  const run = await over({ "mac.csv": "a\rneedle\rb\rneedle\r", "n.ipynb": `{"cells": ${cells}}` });
  expect(await run("read", { path: "mac.csv", offset: 3 })).toBe("3\tb\n4\tneedle");
  expect(await run("grep", needle)).toBe(
    "mac.csv:2: needle\nmac.csv:4: needle\nn.ipynb:2: NaN needle",
  );
});

test("more matches than one pass holds are still counted", async () => {
  const run = await over({ "a.txt": "needle\n".repeat(200_000), "b.txt": "needle" });
  expect(await run("grep", { ...needle, limit: 2 })).toMatch(
    /^a.txt:1: needle\nb.txt:1: needle\n\n.More matches.*: a.txt \(200000\).$/,
  );
});
