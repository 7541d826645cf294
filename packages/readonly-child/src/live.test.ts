import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runReadOnlyChild } from "./index.ts";
import { writeTree } from "./testing/tree.ts";

const {
  READONLY_CHILD_LIVE_MODEL: id = "",
  READONLY_CHILD_LIVE_BASE_URL: baseURL,
  READONLY_CHILD_API_KEY: apiKey,
} = process.env;

test("a real model finds a fact that only the files hold", { timeout: 620_000 }, async ({
  skip,
  onTestFinished,
}) => {
  skip(id === "", "opt-in: set READONLY_CHILD_LIVE_MODEL to test a real model");
  const folder = mkdtempSync(join(tmpdir(), "readonly-child-live-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const codeName = randomUUID().slice(0, 8);
  const { prose, structured } = await runReadOnlyChild({
    cwd: writeTree(join(folder, "root"), {
      "docs/release.md": `The release code name is ${codeName}.\n`,
    }),
    scratchDir: join(folder, "scratch"),
    task: "What is the release code name?",
    model: baseURL ? { baseURL, id, apiKey } : id,
  });
  expect(prose).toContain(codeName);
  expect(structured.toolCalls).toBeGreaterThan(0);
});
