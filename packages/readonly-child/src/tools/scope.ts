import { stat } from "node:fs/promises";
import { basename, dirname, posix } from "node:path";
import { globArguments, looseGlobArguments } from "./globs.ts";
import { ignoredInstalls } from "./installed.ts";
import { showPath, sortByPath } from "./page.ts";
import { ripgrep } from "./ripgrep.ts";
import type { Located } from "./root.ts";
import type { ToolContext } from "./tool.ts";

/** Ignored folders and large files can hold terabytes. Past this time, a search leaves them out. */
const WHOLE_SEARCH_MS = 3000;
export const LARGE_FILE_MIB = 16;
/** An ignored folder with more files to report than this is named in place of them. */
const MAX_NAMED_IN_FOLDER = 10;

/** A file that ripgrep reported, by its path from the searched folder. */
export interface Hit {
  path: string;
  count: number;
}

/** Keeps a folder such as node_modules from crowding the other ignored files out of a note. */
function byIgnoredFolder(hits: readonly Hit[], unignored: ReadonlySet<string>): Hit[] {
  if (hits.length <= MAX_NAMED_IN_FOLDER) return [...hits];
  const foldersOf = (path: string): string[] =>
    [...path.matchAll(/\//g)].slice(1).map(({ index }) => path.slice(0, index));
  const inUse = new Set([...unignored].flatMap(foldersOf));
  const groups = new Map<string, Hit[]>();
  for (const hit of hits) {
    const place = foldersOf(hit.path).find((folder) => !inUse.has(folder)) ?? hit.path;
    const group = groups.get(place) ?? [];
    groups.set(place, group);
    group.push(hit);
  }
  return [...groups].flatMap(([path, group]) =>
    group.length > MAX_NAMED_IN_FOLDER
      ? { path, count: group.reduce((sum, { count }) => sum + count, 0) }
      : group,
  );
}

type Wanted = (hit: Hit) => boolean;

interface Selection {
  path?: string;
  glob?: string;
  includeIgnored?: boolean;
}

/** The files that a `grep` or `find` call covers. It notes on the page whatever it leaves out. */
export class Scope {
  readonly isFolder: boolean;
  /** Where ripgrep starts. */
  readonly cwd: string;
  readonly #place: Located;
  readonly #glob: string;
  readonly #globs: string[];
  readonly #includesIgnored: boolean;
  readonly #context: ToolContext;
  #skips: string[] = [];
  #unignored = new Set<string>();
  #isComplete = true;

  private constructor(
    place: Located,
    isFolder: boolean,
    { glob = "", includeIgnored = false }: Selection,
    context: ToolContext,
  ) {
    this.isFolder = isFolder;
    this.cwd = isFolder ? place.real : dirname(place.real);
    this.#place = place;
    this.#glob = glob;
    this.#globs = isFolder && glob.trim() ? globArguments(glob, place) : [];
    this.#includesIgnored = includeIgnored || !isFolder;
    this.#context = context;
  }

  static async open(selection: Selection, context: ToolContext): Promise<Scope> {
    const place = await context.root.locate(selection.path ?? ".");
    const isFolder = (await stat(place.real)).isDirectory();
    // Opening refuses a FIFO, on which ripgrep would wait for good.
    if (!isFolder) await (await context.root.open(place, "file")).handle.close();
    return new Scope(place, isFolder, selection, context);
  }

  /** The checked form of a path that ripgrep printed, or `undefined` if it is not for the child. */
  admit(printed: string): Promise<Located | undefined> {
    return this.#context.root.locate(this.#fromRoot(printed)).catch(() => this.#noteUnreadable());
  }

  /**
   * Runs `--files` or `--count` over the scope. Gives the hits that are wanted, in order, and apart
   * from them those that `.gitignore` excludes.
   */
  async survey(args: string[], isWanted?: Wanted): Promise<{ hits: Hit[]; ignored: Hit[] }> {
    const wide = [...args, ...this.#globs, "--no-ignore"];
    const inOrder = (hits: Hit[]): Hit[] => sortByPath(hits, ({ path }) => path);
    if (this.#includesIgnored)
      return { hits: inOrder(await this.run(wide, isWanted)), ignored: [] };

    // The search starts beside the listing, and again if that finds installed packages to skip.
    const first = new AbortController();
    const early = this.#runIfQuick(wide, isWanted, first.signal);
    const settled = early.catch(() => {});
    let all: Hit[] | undefined;
    try {
      this.#unignored = new Set((await this.#listFiles()).map(({ path }) => path));
      await this.#skipInstalls([...this.#unignored]);
      if (this.#skips.length > 0) first.abort();
      all = await (first.signal.aborted ? this.#runIfQuick(wide, isWanted) : early);
    } finally {
      first.abort();
      await settled;
    }
    const found = inOrder(all ?? (await this.#runNarrowly(args, isWanted)));
    return {
      hits: found.filter(({ path }) => this.#unignored.has(path)),
      ignored: found.filter(({ path }) => !this.#unignored.has(path)),
    };
  }

  nameIgnored(
    hits: readonly Hit[],
    lead = "Files that .gitignore excludes match too",
  ): Promise<void> {
    return this.name(`${lead}; set includeIgnored`, byIgnoredFolder(hits, this.#unignored));
  }

  /** Gives the files that ripgrep prints, less the hidden ones. */
  async run(args: string[], isWanted?: Wanted, signal?: AbortSignal): Promise<Hit[]> {
    const hits = await this.#runUnchecked(args, signal);
    return hits.filter((hit) => (isWanted?.(hit) ?? true) && !this.#isHidden(hit.path));
  }

  async #runUnchecked(args: string[], signal = this.#context.signal): Promise<Hit[]> {
    const paths = [this.isFolder ? "." : `./${basename(this.#place.real)}`];
    const { rgPath } = this.#context;
    const flags = this.#includesIgnored ? [...args, "--no-ignore"] : [...args, ...this.#skips];
    const { text, isComplete } = await ripgrep(flags, { cwd: this.cwd, paths }, { rgPath, signal });
    if (!isComplete) this.#noteUnreadable();
    return Array.from(text.matchAll(/(\.\/[^\0]*)\0(\d*)/g), ([, path = "", count]) => ({
      path,
      count: Number(count),
    }));
  }

  #isHidden(printed: string): boolean {
    return this.#context.root.isHidden(this.#fromRoot(printed));
  }

  /** Those of the paths that the glob lets through. */
  async filter(paths: string[]): Promise<string[]> {
    if (paths.length === 0 || this.#globs.length === 0) return paths;
    const wanted = new Set((await this.run(["--files", ...this.#globs])).map(({ path }) => path));
    return paths.filter((path) => wanted.has(path));
  }

  /** Whether there is a glob that no file fits. Names the files that it may have been meant for. */
  async checkGlobIsUnfit(): Promise<boolean> {
    if (this.#globs.length === 0) return false;
    if ((await this.run(["--files", "--no-ignore", ...this.#globs])).length > 0) return false;
    // A part of a sound glob may be no glob.
    const near = await this.run(["--files", ...looseGlobArguments(this.#glob)]).catch(() => []);
    this.#context.signal.throwIfAborted();
    await this.name(
      "A glob is one case-sensitive pattern, such as *.{ts,tsx} or **/src/**. These nearly fit",
      sortByPath(near, ({ path }) => path),
    );
    return true;
  }

  /** Adds a note that names as many of the files as fit in `bytes`, and counts the rest. */
  async name(
    lead: string,
    hits: readonly Hit[],
    bytes: number = this.#context.page.maxBytes >> 4,
  ): Promise<void> {
    if (hits.length === 0) return;
    let used = 0;
    const over = hits.findIndex(({ path }, at) => {
      used += Buffer.byteLength(this.#fromRoot(path)) + 10;
      return at > 0 && used > bytes;
    });
    const names = await Promise.all(
      hits.slice(0, over === -1 ? undefined : over).map(async ({ path, count }) => {
        const file = await this.admit(path);
        return file ? [showPath(file.relative) + (count ? ` (${count})` : "")] : [];
      }),
    );
    const rest = over === -1 ? [] : [`and ${hits.length - over} more`];
    this.#context.page.note(`${lead}: ${[...names.flat(), ...rest].join(", ")}`);
  }

  #fromRoot(printed: string): string {
    const { relative } = this.#place;
    return posix.join(this.isFolder ? relative : posix.dirname(relative), printed);
  }

  #noteUnreadable(): undefined {
    if (this.#isComplete)
      this.#context.page.note("Some files could not be opened, and are left out.");
    this.#isComplete = false;
  }

  async #listFiles(): Promise<Hit[]> {
    const files = await this.#runUnchecked(["--files"]);
    // A repository further up may ignore all of this folder, which is not what its user means.
    if (files.some(({ path }) => !this.#isHidden(path))) return files;
    return this.#runUnchecked(["--files", "--no-ignore-parent"]);
  }

  /** They can outweigh the project a hundred times over, and are seldom what is asked about. */
  async #skipInstalls(unignored: string[]): Promise<void> {
    const folders = await ignoredInstalls(this.cwd, unignored);
    this.#skips = folders.map((path) => `--glob=!${path.slice(1).replace(/[*?[{}\\]/g, "[$&]")}`);
    await this.name(
      "Installed packages are left out unless includeIgnored is set",
      folders.filter((path) => !this.#isHidden(path)).map((path) => ({ path, count: 0 })),
    );
  }

  async #runIfQuick(
    args: string[],
    isWanted?: Wanted,
    ...stops: AbortSignal[]
  ): Promise<Hit[] | undefined> {
    const tooSlow = AbortSignal.timeout(WHOLE_SEARCH_MS);
    return this.run(
      args,
      isWanted,
      AbortSignal.any([this.#context.signal, tooSlow, ...stops]),
    ).catch((error) => {
      if (error !== tooSlow.reason) throw error;
      return undefined;
    });
  }

  async #runNarrowly(args: string[], isWanted?: Wanted): Promise<Hit[]> {
    const small = `--max-filesize=${LARGE_FILE_MIB}M`;
    const searched = new Set((await this.run(["--files", small])).map(({ path }) => path));
    const all = await this.run(["--files", "--no-ignore", ...this.#globs]);
    const skipped = all.filter(({ path }) => !searched.has(path));
    await this.name(
      `Searching everything took too long. Not searched are ignored files and those over ${LARGE_FILE_MIB} MiB; give one as path, with includeIgnored. They are in`,
      sortByPath(byIgnoredFolder(skipped, this.#unignored), ({ path }) => path),
    );
    return this.run([...args, ...this.#globs, small], isWanted);
  }
}

/** Adds a line for each file, until the page or the limit is full. Returns how many it left out. */
export async function listHits(
  hits: readonly Hit[],
  limit: number,
  scope: Scope,
  { page }: ToolContext,
): Promise<number> {
  const fitting = hits.slice(0, Math.min(limit, page.maxBytes >> 2));
  const files = await Promise.all(fitting.map(({ path }) => scope.admit(path)));
  for (const [at, file] of files.entries()) {
    const count = hits[at]?.count ? ` (${hits[at].count})` : "";
    if (file && !page.add(showPath(file.relative) + count)) return hits.length - at;
  }
  return hits.length - fitting.length;
}
