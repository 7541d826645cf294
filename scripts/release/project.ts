// A user's own project, outside the checkout.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Block } from "./manual.ts";
import { type Package, ROOT, shell } from "./workspace.ts";

/** Runs a manual's `sh` blocks, which start in the clone, for a new project. */
export async function install(manual: Block[], project: string, env: object): Promise<string> {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }\n');
  writeFileSync(join(project, ".npmrc"), "audit=false\nfund=false\nprefer-offline=true\n");
  for (const { code } of manual.filter(({ language }) => language === "sh")) {
    const script = code
      // The clone is installed already, since this script runs from it.
      .replace(/^npx --yes pnpm@\S+ install\n/, "")
      .replaceAll("/path/to/clone", resolve(ROOT))
      .replaceAll("/path/to/your-project", project);
    await shell(ROOT, script, env);
  }
  return project;
}

/** Uses the package through `import`, `require` and its command, on this Node or on another. */
export async function smokeTest(
  { id, name, bin }: Package,
  project: string,
  node = process.execPath,
): Promise<void> {
  copyFileSync(join(ROOT, "scripts/smoke", `${id}.mjs`), join(project, "smoke.mjs"));
  copyFileSync(join(ROOT, "scripts/release/smoke-runner.mjs"), join(project, "smoke-runner.mjs"));
  for (const style of ["import", "require"])
    await shell(
      project,
      `PATH="${join(node, "..")}:$PATH" node smoke-runner.mjs ${name} ${bin} ${style}`,
    );
}
