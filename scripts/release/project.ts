// A user's own project, outside the checkout.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Block } from "./manual.ts";
import { type Package, ROOT, run, shell } from "./workspace.ts";

export function emptyProject(project: string): string {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }\n');
  writeFileSync(join(project, ".npmrc"), "audit=false\nfund=false\nprefer-offline=true\n");
  return project;
}

/** Runs a manual's `sh` blocks, which start in the clone. */
export async function install(manual: Block[], project: string): Promise<void> {
  for (const { code } of manual.filter(({ language }) => language === "sh")) {
    const script = code
      .replaceAll("/path/to/clone", resolve(ROOT))
      .replaceAll("/path/to/your-project", project);
    await shell(ROOT, script);
  }
}

export function installPeers({ manifest }: Package, project: string): void {
  const { peerDependencies = {}, devDependencies = {} } = manifest;
  const peers = Object.keys(peerDependencies).map((peer) => `${peer}@${devDependencies[peer]}`);
  if (peers.length > 0) run(project, "npm", "install", "--ignore-scripts", ...peers);
}

/** Runs the smoke test of the checkout that holds `pkg`, through `import` and `require`. */
export function smokeTest({ id, name, dir }: Package, project: string): void {
  const scripts = join(dir, "../../scripts");
  copyFileSync(join(scripts, "smoke", `${id}.mjs`), join(project, "smoke.mjs"));
  copyFileSync(join(scripts, "release/smoke-runner.mjs"), join(project, "smoke-runner.mjs"));
  for (const style of ["import", "require"]) run(project, "node", "smoke-runner.mjs", name, style);
}
