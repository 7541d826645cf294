/** Which files a `grep` or `find` call covers. */
import { stat } from "node:fs/promises";
import { basename, dirname, posix } from "node:path";
import { isBinary } from "./read.ts";
import { ripgrep } from "./ripgrep.ts";
import type { Located } from "./root.ts";
import { type ToolContext, ToolError } from "./tool.ts";

export const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;

export interface Scope {
  /** Runs ripgrep over the scope. */
  search(args: readonly string[]): AsyncGenerator<string>;
  /** The root-relative form of a path that ripgrep printed, or `undefined` if it is not for the child. */
  admit(printed: string): Promise<string | undefined>;
}

/** Batches of the NUL-terminated paths that `--files` prints. */
export async function* splitPaths(output: AsyncIterable<string>): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const text of output) {
    const paths = (unfinished + text).split("\0");
    unfinished = paths.pop() ?? "";
    yield paths;
  }
}

/** ripgrep searches a path that it is handed even if that is ignored, so ask a walk from the root. */
async function requireNotIgnored({ relative }: Located, context: ToolContext): Promise<void> {
  if (relative === "") return;
  const prefix = `./${relative}/`;
  for await (const paths of splitPaths(ripgrep(["--files"], context.root.path, ".", context))) {
    if (paths.some((path) => `${path}/`.startsWith(prefix))) return;
  }
  throw new ToolError(
    "Nothing to search there: the path holds no files, or .gitignore excludes it. ls and read still work on it.",
  );
}

/** Nor does it skip a large, binary or special file that it is handed. */
async function requireSearchable(file: Located, { root }: ToolContext): Promise<void> {
  const { handle, stats } = await root.open(file, "file");
  if (await isBinary(handle).finally(() => handle.close()))
    throw new ToolError("That is a binary file.");
  if (stats.size > MAX_SEARCHED_BYTES)
    throw new ToolError("That file is over 16 MiB; page through it with read.");
}

/** A glob counts from the searched folder, but models also write it from the root. */
function globArguments(glob: string, folder: string): string[] {
  const [, negation = "", pattern = ""] = /^(!?)(?:\.\/)?(.*)$/s.exec(glob) ?? [];
  const fromRoot =
    folder !== "" && pattern.startsWith(`${folder}/`) ? [pattern.slice(folder.length)] : [];
  // ripgrep would take a leading # for a comment, and match everything.
  return [pattern.replace(/^#/, "[#]"), ...fromRoot].map((each) => `--glob=${negation}${each}`);
}

export async function openScope(
  path: string,
  glob: string | undefined,
  context: ToolContext,
): Promise<Scope> {
  const { root } = context;
  const place = await root.locate(path);
  const isFolder = (await stat(place.real)).isDirectory();
  if (!isFolder) await requireSearchable(place, context);
  await requireNotIgnored(place, context);

  const cwd = isFolder ? place.real : dirname(place.real);
  const target = isFolder ? "." : `./${basename(place.real)}`;
  const folder = isFolder ? place.relative : posix.dirname(place.relative);
  const globs = isFolder && glob?.trim() ? globArguments(glob, folder) : [];

  // A glob overrides .gitignore, so what it finds must also be in a listing made without it.
  const listed = globs.length > 0 ? new Set<string>() : undefined;
  if (listed) {
    for await (const paths of splitPaths(ripgrep(["--files"], cwd, target, context))) {
      for (const each of paths) listed.add(each);
    }
  }
  return {
    search: (args) => ripgrep([...args, ...globs], cwd, target, context),
    async admit(printed) {
      if (listed && !listed.has(printed)) return undefined;
      const located = await root.locate(posix.join(folder, printed)).catch(() => undefined);
      return located?.relative;
    },
  };
}
