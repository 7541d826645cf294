// Copied into a project that holds one installed package, and run there:
// node smoke-runner.mjs PACKAGE BIN import|require
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { posix, resolve } from "node:path";

const [name, command, style] = process.argv.slice(2);
const binPath = resolve("node_modules/.bin", command);
const require = createRequire(import.meta.url);
const { default: smoke } = await import(new URL("smoke.mjs", import.meta.url));

process.chdir(mkdtempSync(`${style}-`));
await smoke({
  async load(subpath = "") {
    const specifier = posix.join(name, subpath);
    return style === "import" ? import(specifier) : require(specifier);
  },
  bin: (args) => execFileSync(binPath, args, { encoding: "utf8" }),
});
