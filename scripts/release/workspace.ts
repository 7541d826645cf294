import { execFile, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface Package {
  /** The folder's name, which is also the bin's. */
  id: string;
  name: string;
  dir: string;
  /** `.`, `./kernel` and so on. */
  subpaths: string[];
  manifest: {
    exports: Record<string, unknown>;
    peerDependencies?: Record<string, string>;
    devDependencies?: Record<string, string>;
  };
}

/** All packages, or those named on the command line. */
export function packages(only: readonly string[], root = ROOT): Package[] {
  const ids = only.length > 0 ? only : readdirSync(join(root, "packages")).filter((id) => id !== "defaults");
  return ids.map((id) => {
    const dir = join(root, "packages", id);
    const manifest = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    const subpaths = Object.keys(manifest.exports).filter((path) => !path.endsWith(".json"));
    return { id, name: manifest.name, dir, subpaths, manifest };
  });
}

export const toolPath = (name: string): string => join(ROOT, "node_modules/.bin", name);

/** pnpm passes this workspace's settings and tools down; a user's project has none of them. */
export function userEnv(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle)_|npm_config_(?!registry|cache|cafile)|NODE_PATH$)/.test(name),
  );
  const PATH = process.env.PATH?.split(delimiter).filter((folder) => !folder.startsWith(ROOT));
  return { ...Object.fromEntries(inherited), PATH: PATH?.join(delimiter) };
}

const LIMITS = { encoding: "utf8", maxBuffer: 2 ** 28, timeout: 900_000 } as const;

/** Returns the program's stdout. If it fails, throws with all that it printed. */
export function run(cwd: string, command: string, ...args: string[]): string {
  const result = spawnSync(command, args, { ...LIMITS, cwd, env: userEnv() });
  if (result.status === 0) return result.stdout;
  const output = result.error?.message ?? result.stdout + result.stderr;
  throw new Error(`${[command, ...args].join(" ")} failed in ${cwd}\n${output}`);
}

/** Resolves to what a terminal would show. It does not block, so this process can serve the script. */
export function shell(cwd: string, script: string, env = {}): Promise<string> {
  const args = ["-eo", "pipefail", "-c", `exec 2>&1 </dev/null\n${script}`];
  return new Promise((resolve, reject) => {
    execFile("bash", args, { ...LIMITS, cwd, env: { ...userEnv(), ...env } }, (error, printed) =>
      error ? reject(new Error(`${script} failed in ${cwd}\n${printed}`)) : resolve(printed),
    );
  });
}
