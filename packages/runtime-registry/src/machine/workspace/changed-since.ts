import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";

const MAX_PROCESSES = 4;

/**
 * The files in these folders whose content or status changed after a time. GNU find 4.9 looks at
 * them on several cores, in a third of Node's time. Gives nothing where it is absent or fails.
 */
export async function changedSince(
  root: string,
  prefixes: string[],
  sinceMs: number,
): Promise<Set<string> | undefined> {
  const count = Math.min(availableParallelism(), MAX_PROCESSES);
  const test = ["-type", "f", "-newerct", `@${Math.floor(sinceMs / 1000)}`];
  const args = ["-files0-from", "-", "-maxdepth", "1", ...test, "-print0"];
  async function findIn(share: number): Promise<string[]> {
    const options = { cwd: root, env: {}, maxBuffer: Number.POSITIVE_INFINITY };
    const running = promisify(execFile)("/usr/bin/find", args, options);
    const folders = prefixes.filter((_, at) => at % count === share);
    // A find that has ended takes no input, and says so by its exit code.
    running.child.stdin?.on("error", () => {}).end(folders.map((each) => `./${each}\0`).join(""));
    const paths = (await running).stdout.split("\0").slice(0, -1);
    return paths.map((path) => path.slice("./".length));
  }
  return Promise.all(Array.from({ length: count }, (_, share) => findIn(share))).then(
    (found) => new Set(found.flat()),
    () => undefined,
  );
}
