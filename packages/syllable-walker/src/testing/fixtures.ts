import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { onTestFinished } from "vitest";
import { buildCorpus } from "../corpus/build.ts";

fc.configureGlobal({ seed: 20261225, numRuns: 100 });

export const fixture = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));
export const harbourText = readFileSync(fixture("harbour.txt"), "utf8");
export const harbour = buildCorpus(harbourText);
export const FOREIGN_RUN = "20260102_030405_pyphen";

/** A folder that lasts for one test, holding a copy of a fixture folder if one is named. */
export function scratch(copyOf) {
  const folder = mkdtempSync(join(tmpdir(), "walker-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  if (copyOf) cpSync(fixture(copyOf), folder, { recursive: true });
  return folder;
}

/** Reads a file of the outside test data, or skips the test. */
export function outsideData(ctx, name) {
  const root = process.env.BENCHWORK_DATA;
  ctx.skip(!root, "needs the reference data: set BENCHWORK_DATA");
  return readFileSync(join(root, "syllable-walker", name), "utf8");
}

export function failureOf(action) {
  try {
    action();
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
  return "no failure";
}

export function editFile(file, edit) {
  writeFileSync(file, edit(readFileSync(file, "utf8")));
}
