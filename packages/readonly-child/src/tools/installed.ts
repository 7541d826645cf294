import { lstat } from "node:fs/promises";
import { join, posix } from "node:path";

const MANIFEST = /\/(?:package\.json|pyproject\.toml|requirements\.txt)$/;
const INSTALL_FOLDERS = ["node_modules", ".venv", "venv"];
/** Each folder found goes on ripgrep's command line. */
const MAX_PROJECTS = 100;

/**
 * The folders of installed packages under `cwd` that hold none of the `unignored` files.
 * Both lists are of paths as ripgrep prints them, such as `./app/node_modules`.
 */
export async function ignoredInstalls(cwd: string, unignored: string[]): Promise<string[]> {
  const projects = unignored.filter((path) => MANIFEST.test(path)).map(posix.dirname);
  const found = await Promise.all(
    [...new Set([".", ...projects.sort()])]
      .slice(0, MAX_PROJECTS)
      .flatMap((project) => INSTALL_FOLDERS.map((name) => `${project}/${name}`))
      .map(async (folder) => {
        const stats = await lstat(join(cwd, folder)).catch(() => undefined);
        const isIgnored = () => !unignored.some((path) => path.startsWith(`${folder}/`));
        return stats?.isDirectory() && isIgnored() ? [folder] : [];
      }),
  );
  return found.flat();
}
