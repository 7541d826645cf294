import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportHistory } from "./index.ts";
import { cli, packageFile, tempDir } from "./testing/tools.ts";

const path = packageFile("fixtures/history.json");
const text = readFileSync(path, "utf8");

test("writes equal bytes in two time zones, and verifies them", async () => {
  const cwd = tempDir();
  for (const format of ["markdown", "python", "bundle"]) {
    const { data, ...descriptor } = await exportHistory(JSON.parse(text), { format });
    for (const TZ of ["America/Los_Angeles", "Asia/Tokyo"]) {
      const env = { ...process.env, TZ };
      const { stdout } = cli(["export", path, "--format", format, "--json"], { cwd, env });
      expect(JSON.parse(stdout)).toEqual({ path: descriptor.filename, ...descriptor });
      expect(readFileSync(join(cwd, descriptor.filename)).equals(data)).toBe(true);
    }
  }
  expect(cli(["verify", "tides.notebooks.zip"], { cwd }).status).toBe(0);
  expect(cli(["verify", "tides.md"], { cwd }).stderr).toMatch(/^notebook-export: invalid_bundle: /);

  const both = cli(["validate", "tides.md", "tides.python.ipynb", "--json"], { cwd });
  expect(both.status).toBe(1);
  expect(JSON.parse(both.stdout).map((verdict) => verdict.ok)).toEqual([false, true]);
});

test("reads a history with a BOM and CRLF from stdin, and writes to stdout", async () => {
  const input = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const options = { format: "markdown", branchId: "median" };
  const { stdout } = cli(["export", "-", "-f", "Markdown", "-b", "median", "-o", "-"], { input });
  expect(stdout).toBe(
    Buffer.from((await exportHistory(JSON.parse(text), options)).data).toString(),
  );
});

test("embeds figures from inside the folder only", () => {
  const dir = tempDir();
  const figures = join(dir, "figures");
  mkdirSync(figures);
  writeFileSync(join(figures, "levels.SVG"), "<svg>inside</svg>");
  writeFileSync(join(dir, "outside.svg"), "<svg>private</svg>");
  symlinkSync(join(dir, "outside.svg"), join(figures, "link.svg"));
  const { stdout, stderr } = cli(["export", path, "-f", "python", "--figures", figures, "-o", "-"]);
  expect(stdout).toContain("<svg>inside</svg>");
  expect(stdout).not.toContain("private");
  expect(stderr).toBe('warning: figure_unavailable in cell "c2"\n'.repeat(2));
});

test("lists branches, a broken one with its cause", () => {
  const input = text.replace('"median", "headId": "k1"', '"median", "headId": "k9"');
  expect(cli(["branches", "-"], { input })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^tides\t2 cells\t1 messages\thead k1\nmedian\tmissing_checkpoint/,
    ),
  });
});

test.each([
  [/invalid_json: in.json is not JSON/, text.slice(0, 200), []],
  [/invalid_json: in.json is not saved as UTF-8/, Buffer.from(text, "latin1"), []],
  [/invalid_record: cell "c2", field stdout: .*string/, text.replace('"4.0\\n"', "4"), []],
  [/unknown_branch: .*"mean"/, text, ["--branch", "mean"]],
  [/unsupported_format/, text, ["--format", "pdf"]],
  [/ENOENT: .*nowhere/, text, ["--figures", "nowhere"]],
  [/invalid_argument: .*in.json is not a folder/, text, ["--figures", "in.json"]],
  [/invalid_argument: .*file being read/, text, ["--out", "./in.json"]],
])("fails with %s and touches no file", (message, content, flags) => {
  const cwd = tempDir();
  writeFileSync(join(cwd, "in.json"), content);
  writeFileSync(join(cwd, "out"), "earlier");
  const { status, stderr } = cli(["export", "in.json", "--out", "out", ...flags], { cwd });
  expect(status).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(cwd)).toEqual(["in.json", "out"]);
  expect(readFileSync(join(cwd, "out"), "utf8")).toBe("earlier");
});

test("makes the folders that --out names, and says when the input is one", () => {
  const cwd = tempDir();
  for (const out of ["a/b/", "a/c/report.md"])
    cli(["export", path, "-f", "markdown", "-o", out], { cwd });
  expect(["a/b", "a/c"].map((dir) => readdirSync(join(cwd, dir)))).toEqual([
    ["tides.md"],
    ["report.md"],
  ]);
  expect(cli(["export", "a"], { cwd }).stderr).toContain("invalid_argument: a is a folder");
});

test("exits 2 on wrong usage", () => {
  expect([[], ["export"], ["--help"]].map((args) => cli(args).status)).toEqual([2, 2, 0]);
});

test("replaces a file only if it is named, or with --force", () => {
  const cwd = tempDir();
  const run = (...flags) => {
    writeFileSync(join(cwd, "tides.md"), "mine");
    const { stderr } = cli(["export", path, "-f", "markdown", ...flags], { cwd });
    return [stderr.split(": ")[1], readFileSync(join(cwd, "tides.md"), "utf8").slice(0, 4)];
  };
  expect([run(), run("--force"), run("-o", "tides.md")]).toEqual([
    ["file_exists", "mine"],
    [undefined, "# Se"],
    [undefined, "# Se"],
  ]);
  expect(readdirSync(cwd)).toEqual(["tides.md"]);
});

test("a notebook's images come from its folder, and a link to a hidden file is no input", () => {
  const cwd = tempDir();
  const cells = [{ cell_type: "markdown", source: "![map](site%20map.svg?raw=true)" }];
  writeFileSync(join(cwd, "a.ipynb"), JSON.stringify({ nbformat: 4, cells }));
  writeFileSync(join(cwd, "site map.svg"), "<svg/>");
  expect(cli(["export", join(cwd, "a.ipynb"), "-f", "html", "-o", "-"]).stdout).toContain(
    'src="data:image/svg+xml;base64,',
  );
  writeFileSync(join(cwd, ".env"), "A=1");
  symlinkSync(".env", join(cwd, "tides.csv"));
  expect(cli(["export", path, "--inputs", "."], { cwd }).stderr).toContain(
    "input_unavailable: tides.csv",
  );
});
