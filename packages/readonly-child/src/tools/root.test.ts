import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { MARKER, writeTree } from "../testing/tree.ts";
import { createWorld, toolsFor } from "../testing/world.ts";
import { Root } from "./root.ts";

const { cwd, home, newFolder } = await createWorld();
const run = await toolsFor({ cwd });
const withEveryTool = (path: string) =>
  Promise.all([
    ...["read", "ls"].map((name) => run(name, { path })),
    ...["grep", "find"].map((name) => run(name, { path, pattern: "e" })),
  ]);

test.each([
  "..",
  "../app-old/secret.txt",
  "../app-old/nothing",
  "../app-old/secret.txt/below",
  "src/../../app-old",
  join(home, "app-old/secret.txt"),
  "out-file",
  "out-file/below",
  "out-dir",
  "out-dir/secret.txt",
  "out-dir/nothing",
  "out-missing",
  "loop",
])("%s gets the one error for places outside", async (path) => {
  expect(new Set(await withEveryTool(path))).toEqual(
    new Set(["ERROR That path does not lead to a place inside the working directory."]),
  );
});

test.each([
  ".env",
  ".ENV",
  ".env.local",
  ".env.absent",
  "to-env",
  ".git",
  ".git/config",
  "src/../.git/config",
  "keys/server.pem",
  "keys/ID_RSA.pub",
  ...[".envrc", "prod.env", ".Renviron", ".npmrc", ".netrc", "src/.aws/credentials"],
  ...[".aws/credentials", "server.key", ".ssh/config", "secrets.toml", ".mcp.json"],
  join(cwd, ".env"),
])("%s is hidden", async (path) => {
  expect(new Set(await withEveryTool(path))).toEqual(
    new Set([
      "ERROR That path is hidden from these tools. Its owner can allow it with a !glob in deny.",
    ]),
  );
});

test("paths inside work however they are spelled", async () => {
  for (const path of [
    "src/a.ts",
    "./src//a.ts",
    join(cwd, "src/a.ts"),
    "../app/src/a.ts",
    "in-file",
    "in-dir/a.ts",
  ]) {
    expect(await run("read", { path, limit: 1 })).toMatch(/^1\tconst one/);
  }
  expect(await run("read", { path: "..x" })).toBe("1\ttwo dots");
  expect(await run("grep", { pattern: "needle", path: "in-dir" })).toBe(
    "src/a.ts:2: const needle = 2;",
  );
});

test("other refusals name no absolute path", async () => {
  expect(await run("read", { path: "~/app-old/secret.txt" })).toBe(
    "ERROR No such file or directory.",
  );
  expect(await run("read", { path: "README.md\0" })).toContain("NUL");
  expect(await run("read", { path: "a".repeat(300) })).toBe("ERROR The path is too long.");
  expect(await run("read", { path: "src" })).toContain("use ls");
  expect(new Set(await withEveryTool("pipe"))).toEqual(
    new Set(["ERROR That is neither a regular file nor a directory."]),
  );
});

test("walks skip links, hidden files and the FIFO, whatever the glob", async () => {
  expect(await run("find", { pattern: "*" })).toBe(
    "..x\n.env.example\nREADME.md\ndata.bin\nsrc/a.ts\nsrc/lib/b.ts",
  );
  for (const glob of [undefined, "*", ".env*", "**/.git/**", "../**"]) {
    expect(await run("grep", { pattern: MARKER, glob })).toMatch(/^No matches found|No file fits/);
  }
  expect((await run("ls", {})).split("\n")).toEqual([
    ...["..x", ".env.example", "README.md", "data.bin", "in-dir@", "in-file@", "keys/", "loop@"],
    ...["out-dir@", "out-file@", "out-missing@", "pipe", "src/"],
  ]);
});

test("deny replaces the default, and a scratch folder inside the root stays hidden", async () => {
  const root = writeTree(newFolder(), {
    ".env": "",
    "notes/run/child.md": "",
    "notes2/a": "",
    "private/a": "",
    "docs/private/a": "",
    "x/a.key": "",
    "x/new\nline.key": "",
    "x/public.key": "",
    "re\u0301sume\u0301.txt": "",
  });
  const custom = await toolsFor({
    cwd: root,
    deny: ["/private/", "*.key", "!public.key", "r\u00e9sum\u00e9.*"],
    scratchDir: join(root, "notes"),
  });
  expect(await custom("find", { pattern: "*" })).toBe(
    ".env\ndocs/private/a\nnotes2/a\nx/public.key",
  );
  expect(await custom("read", { path: "notes/run/child.md" })).toContain("hidden");
});

test.each(["linux", "darwin"] as const)(
  "on %s, a folder swapped for a link after the check is caught",
  async (platform) => {
    const spy = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
    onTestFinished(() => spy.mockRestore());
    const folder = writeTree(newFolder(), { "sub/secret.txt": "harmless" });
    const root = await Root.open(folder, [], home);
    const located = await root.locate("sub/secret.txt");
    await (await root.open(located, "file")).handle.close();
    mkdirSync(join(folder, "moved"));
    renameSync(join(folder, "sub"), join(folder, "moved/sub"));
    symlinkSync(join(home, "app-old"), join(folder, "sub"));
    await expect(root.open(located, "file")).rejects.toThrow("inside the working directory");
  },
);
