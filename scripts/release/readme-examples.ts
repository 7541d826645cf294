import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Package, ROOT, run, toolPath } from "./workspace.ts";

/** From the README, then from the package's other pages. */
function codeBlocks({ dir }: Package): { language: string; code: string }[] {
  const docs = existsSync(join(dir, "docs")) ? readdirSync(join(dir, "docs")) : [];
  const pages = ["README.md", ...docs.map((name) => join("docs", name))];
  const manual = pages.map((page) => readFileSync(join(dir, page), "utf8")).join("\n");
  const fences = manual.matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...fences].map(([, language = "", code = ""]) => ({ language, code }));
}

/** Runs the `js` blocks and the `$ ` lines of `console` blocks, in order. Returns how many. */
export function runExamples(pkg: Package, project: string): number {
  const commands = codeBlocks(pkg).flatMap(({ language, code }, at) => {
    if (language === "console") return code.match(/(?<=^\$ ).*/gm) ?? [];
    if (language !== "js") return [];
    writeFileSync(join(project, `example-${at}.mjs`), code);
    return `node example-${at}.mjs`;
  });
  if (commands.length === 0) throw new Error(`${pkg.id}'s README has no example to run`);
  for (const command of commands) run(project, "bash", "-o", "pipefail", "-c", command);
  return commands.length;
}

/** The `ts` blocks need something that only a user has, such as a database or an API key. */
export function typeCheckExamples(pkg: Package, project: string): number {
  const files = codeBlocks(pkg).flatMap(({ language, code }, at) => {
    if (language !== "ts") return [];
    writeFileSync(join(project, `example-${at}.mts`), code);
    return `example-${at}.mts`;
  });
  const flags = [
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  const typeRoots = ["--typeRoots", join(ROOT, "node_modules/@types")];
  if (files.length > 0) run(project, toolPath("tsc"), ...flags, ...typeRoots, ...files);
  return files.length;
}
