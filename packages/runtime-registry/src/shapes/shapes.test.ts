import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { PACKAGE } from "../testing/setup.ts";
import {
  isEnvEnabled,
  notebookRuntimeBindingSchema,
  packageToolFor,
  runtimeTargetReceiptSchema,
} from "./index.ts";

test("the built entry bundles for a browser", () => {
  const { metafile } = buildSync({
    entryPoints: [join(PACKAGE, "dist/shapes.js")],
    bundle: true,
    platform: "browser",
    format: "esm",
    write: false,
    metafile: true,
    external: ["zod"],
  });
  expect(Object.values(metafile.outputs)[0].exports).toContain("isEnvEnabled");
});

test("an explicit choice wins, and inherited properties are no choice", () => {
  const [own, managed] = ["user-own", "agent-created"].map((provenance) => ({
    envId: "a",
    provenance,
  }));
  expect([isEnvEnabled(own), isEnvEnabled(managed)]).toEqual([false, true]);
  expect([
    isEnvEnabled(own, { enabled: { a: true } }),
    isEnvEnabled(managed, { enabled: { a: false } }),
  ]).toEqual([true, false]);
  expect(isEnvEnabled(own, { enabled: Object.create({ a: true }) })).toBe(false);
  expect(isEnvEnabled({ ...managed, envId: "constructor" }, { enabled: {} })).toBe(true);
});

test("ownership decides the package tool", () => {
  const tools = [true, false].flatMap((owned) =>
    ["python", "r"].map((language) => packageToolFor(language, owned)),
  );
  expect(tools).toEqual(["micromamba", "micromamba", "pip", "r-library"]);
});

test("schemas refuse contradictions", () => {
  const binding = {
    language: "r",
    runtimeId: "a",
    source: "external",
    provenance: "user-own",
    interpreterPath: "a",
    label: "A",
  };
  const accepted = [
    {},
    { status: "unavailable", reason: "missing" },
    { reason: "missing" },
    { source: "managed" },
  ].map((change) => notebookRuntimeBindingSchema.safeParse({ ...binding, ...change }).success);
  expect(accepted).toEqual([true, true, false, false]);
  expect(
    runtimeTargetReceiptSchema.safeParse({ language: "r", selection: "unresolved", runtimeId: "a" })
      .success,
  ).toBe(false);
});
