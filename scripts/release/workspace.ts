import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export interface Package {
  /** The folder's name. */
  id: string;
  name: string;
  bin: string;
  dir: string;
}

/** All published packages, or those that are named. */
export function packages(only: readonly string[] = []): Package[] {
  return (only.length > 0 ? only : readdirSync(join(ROOT, "packages"))).flatMap((id) => {
    const dir = join(ROOT, "packages", id);
    const manifest = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    const [bin = ""] = Object.keys(manifest.bin ?? {});
    return manifest.private ? [] : { id, name: manifest.name, bin, dir };
  });
}

/** Quoted for the shell. */
export const toolPath = (name: string): string => `"${join(ROOT, "node_modules/.bin", name)}"`;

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

/** Resolves to what a terminal would show. It does not block, so this process can serve the script. */
export function shell(cwd: string, script: string, env = {}): Promise<string> {
  const args = ["-eo", "pipefail", "-c", `exec 2>&1 </dev/null\n${script}`];
  // Node parses extra certificates at each start, and only a download needs them.
  const offline = / install|--yes/.test(script) ? {} : { NODE_EXTRA_CA_CERTS: "" };
  const options = { ...LIMITS, cwd, env: { ...userEnv(), ...offline, ...env } };
  return new Promise((resolve, reject) => {
    execFile("bash", args, options, (error, printed) =>
      error ? reject(new Error(`${script} failed in ${cwd}\n${printed}`)) : resolve(printed),
    );
  });
}
