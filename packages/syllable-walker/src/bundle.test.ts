import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { generateNames } from "./index.ts";

function bundle(options) {
  const entryPoints = [fileURLToPath(new URL("../dist/index.js", import.meta.url))];
  const settings = { entryPoints, bundle: true, minify: true, platform: "browser", write: false };
  return buildSync({ ...settings, ...options }).outputFiles[0].text;
}

test("the main entry gives the same names with none of Node's globals", () => {
  const code = bundle({ globalName: "walker" });
  const names = runInNewContext(`${code}; walker.generateNames({ seed: 1 }).names.join()`);
  expect(names).toBe(generateNames({ seed: 1 }).names.join());
});
