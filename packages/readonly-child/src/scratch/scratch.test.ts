import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { pruneScratch, readFullAnswer, readScratchPage, runReadOnlyChild } from "../index.ts";
import { writeTree } from "../testing/tree.ts";
import { answering, createWorld } from "../testing/world.ts";

vi.mock("node:fs/promises", async (original) => {
  const fs = await original<typeof import("node:fs/promises")>();
  return { ...fs, rename: vi.fn(fs.rename), readFile: vi.fn(fs.readFile) };
});

const { cwd, newFolder } = await createWorld();
const save = async (answer: string, options = {}) =>
  (await runReadOnlyChild({ cwd, task: "?", model: answering(answer), ...options })).structured;

test("names the file after the run and step, for its owner alone", async () => {
  const scratchDir = join(newFolder(), "new");
  const place = { scratchDir, runId: "run-1", step: "scan" };
  const paths = [(await save("a", place)).scratchPath, (await save("b", place)).scratchPath];
  expect(paths).toEqual([join(scratchDir, "run-1/scan.md"), join(scratchDir, "run-1/scan-2.md")]);
  expect(
    [scratchDir, join(scratchDir, "run-1"), paths[0]].map(
      (path) => statSync(path as string).mode & 0o777,
    ),
  ).toEqual([0o700, 0o700, 0o600]);
  expect((await save("c")).scratchPath).toMatch(/readonly-child-\w+\/child-\w+\/child\.md$/);
});

test("refuses a run folder that is a link", async () => {
  const [scratchDir, elsewhere] = [newFolder(), newFolder()];
  symlinkSync(elsewhere, join(scratchDir, "run"));
  expect((await save("a", { scratchDir, runId: "run" })).unsaved.reason).toContain("link");
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("refuses a default folder that is a link or another user's", async () => {
  const temp = newFolder();
  vi.stubEnv("TMPDIR", temp);
  symlinkSync(newFolder(), join(temp, `readonly-child-${process.getuid?.()}`));
  expect((await save("a")).unsaved.reason).toContain("symbolic link");
  mkdirSync(join(temp, "readonly-child-54321"));
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(54_321);
  onTestFinished(() => {
    getuid.mockRestore();
    vi.unstubAllEnvs();
  });
  expect((await save("a")).unsaved.reason).toContain("another user");
});

test("a failed write or read-back leaves no file, and loses no answer", async () => {
  const place = { scratchDir: newFolder(), runId: "run", modelVisibleCap: 3 };
  vi.mocked(rename).mockRejectedValueOnce(new Error("ENOSPC"));
  const unwritten = await save("answer", place);
  vi.mocked(readFile).mockResolvedValueOnce(Buffer.from("ansver"));
  for (const result of [unwritten, await save("answer", place)]) {
    expect(result).toMatchObject({ ok: true, prose: "ans", scratchPath: null });
    expect(await readFullAnswer(result)).toBe("answer");
  }
  expect(readdirSync(join(place.scratchDir, "run"))).toEqual([]);
});

test("reading back notices a changed or missing file", async () => {
  const saved = await save("\uFEFFlone \ud83d");
  expect(await readFullAnswer(saved)).toBe("\uFEFFlone \uFFFD");
  appendFileSync(saved.scratchPath as string, "!");
  await expect(readFullAnswer(saved)).rejects.toMatchObject({ code: "scratch-verify" });
  await expect(readScratchPage(join(cwd, "pipe"))).rejects.toMatchObject({ code: "scratch-read" });
  await expect(readFullAnswer({ scratchPath: null })).rejects.toMatchObject({
    code: "scratch-read",
  });
});

test("pages from any offset join up to the rest of the file", async () => {
  const folder = newFolder();
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: "binary", maxLength: 30 }),
      fc.nat(60),
      fc.integer({ min: 4, max: 20 }),
      async (text, start, length) => {
        const path = join(writeTree(folder, { "a.md": text }), "a.md");
        let page = await readScratchPage(path, { offset: start, length });
        const rest = Buffer.from(text).subarray(page.offset).toString();
        expect(page.offset - start).toBeLessThan(4);
        let joined = page.text;
        while (page.nextOffset !== null) {
          page = await readScratchPage(path, { offset: page.nextOffset, length });
          expect(Buffer.byteLength(page.text)).toBeLessThanOrEqual(length);
          joined += page.text;
        }
        expect(joined).toBe(rest);
        expect(text.endsWith(joined)).toBe(true);
      },
    ),
    { seed: 3, numRuns: 60 },
  );
});

test("pruning removes old answers and nothing else", async () => {
  const scratchDir = writeTree(newFolder(), { "docs/mine.md": "mine" });
  const linked = await save("elsewhere", { scratchDir: newFolder() });
  symlinkSync(dirname(linked.scratchPath as string), join(scratchDir, "link"));
  const [old, fresh] = [await save("old", { scratchDir }), await save("fresh", { scratchDir })];
  const aged = [old.scratchPath, linked.scratchPath, join(scratchDir, "docs/mine.md")] as string[];
  for (const path of aged) utimesSync(path, 0, 0);
  expect(await pruneScratch({ scratchDir, olderThanMs: 3_600_000 })).toEqual({ removed: 1 });
  expect(
    [dirname(aged[0] as string), ...aged.slice(1), fresh.scratchPath as string].map(existsSync),
  ).toEqual([false, true, true, true]);
  expect(await pruneScratch({ scratchDir: join(scratchDir, "absent"), olderThanMs: 0 })).toEqual({
    removed: 0,
  });
});

test("pruning leaves a user's private Markdown, and an answer that they edited", async () => {
  const scratchDir = writeTree(newFolder(), { "docs/mine.md": "mine", "notes/child.md": "a" });
  for (const path of ["docs/mine.md", "notes/child.md"]) chmodSync(join(scratchDir, path), 0o600);
  await save("a", { scratchDir, runId: "docs" });
  appendFileSync((await save("b", { scratchDir, runId: "docs" })).scratchPath, " and my remark");
  expect(await pruneScratch({ scratchDir, olderThanMs: 0 })).toEqual({ removed: 1 });
  expect(["docs", "notes"].map((name) => readdirSync(join(scratchDir, name)))).toEqual([
    ["child-2.md", "mine.md"],
    ["child.md"],
  ]);
});
