/** Which files a `grep` or `find` call covers. */
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { isBinary } from "./read.ts";
import { ripgrep } from "./ripgrep.ts";
import type { Located } from "./root.ts";
import { type ToolContext, ToolError } from "./tool.ts";

export const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;
const MAX_CHECKS_AHEAD = 1000;

export interface Scope {
  /** Runs ripgrep over the scope. */
  search(args: readonly string[]): AsyncGenerator<string>;
  /** The root-relative form of a path that ripgrep printed, or `undefined` if it is not for the child. */
  admit(printed: string): Promise<string | undefined>;
  /** Starts the checks of paths that are about to be needed, so that they run side by side. */
  expect(printed: readonly string[]): void;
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

async function listFiles(folder: string, context: ToolContext): Promise<Set<string>> {
  const files = new Set<string>();
  for await (const paths of splitPaths(ripgrep(["--files"], folder, ".", context))) {
    for (const path of paths) files.add(path);
  }
  return files;
}

/** The highest folder above a place, up to the root, in which ripgrep reads `.gitignore` files. */
function topOfRepository({ real }: Located, rootPath: string): string | undefined {
  let top: string | undefined;
  for (let folder = real; folder !== dirname(folder); ) {
    folder = dirname(folder);
    if ([".git", ".jj"].some((name) => existsSync(join(folder, name)))) top = folder;
  }
  return top && top.length < rootPath.length ? rootPath : top;
}

/** ripgrep searches a path that it is handed even if that is ignored, so ask a walk from above. */
async function requireNotIgnored(place: Located, context: ToolContext): Promise<void> {
  const top = place.relative && topOfRepository(place, context.root.path);
  if (!top) return;
  const prefix = `./${relative(top, place.real).replaceAll(sep, "/")}/`;
  for await (const paths of splitPaths(ripgrep(["--files"], top, ".", context))) {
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

/** `overridesIgnore` is set for the one kind of filter that brings ignored files back. */
function globFilter(glob: string, place: Located): { args: string[]; overridesIgnore: boolean } {
  // As a file type, a glob on the name alone leaves .gitignore in force. Types cannot hold a colon.
  const name = /^(?:\*\*\/)?([^!/:][^/:]*)$/.exec(glob)?.[1];
  if (name) return { args: [`--type-add=wanted:${name}`, "--type=wanted"], overridesIgnore: false };
  const [, negation = "", pattern = ""] = /^(!?)(.*)$/s.exec(glob) ?? [];
  // A leading # would make the glob a comment, which matches everything.
  const globs = [pattern.replace(/^\.\//, "/").replace(/^#/, "[#]")];
  // A glob counts from the searched folder, but models also write it from the root or in full.
  for (const folder of [place.relative, `./${place.relative}`, place.real]) {
    if (pattern.startsWith(`${folder}/`)) globs.push(pattern.slice(folder.length));
  }
  return { args: globs.map((each) => `--glob=${negation}${each}`), overridesIgnore: !negation };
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
  const filter = isFolder && glob?.trim() ? globFilter(glob, place) : undefined;

  // What such a filter finds must also be in a listing made without it.
  const listing = filter?.overridesIgnore ? listFiles(cwd, context) : undefined;
  listing?.catch(() => {});
  const checks = new Map<string, Promise<string | undefined>>();
  const check = async (printed: string): Promise<string | undefined> => {
    if (listing && !(await listing).has(printed)) return undefined;
    return (await root.locate(posix.join(folder, printed)).catch(() => undefined))?.relative;
  };
  const admit = (printed: string): Promise<string | undefined> => {
    const result = checks.get(printed) ?? check(printed);
    checks.set(printed, result);
    return result;
  };
  return {
    async *search(args) {
      try {
        yield* ripgrep([...args, ...(filter?.args ?? [])], cwd, target, context);
      } finally {
        // The listing runs beside the search, and its process must not outlive the call.
        await listing;
      }
    },
    admit,
    expect: (paths) => void Promise.allSettled(paths.slice(0, MAX_CHECKS_AHEAD).map(admit)),
  };
}
