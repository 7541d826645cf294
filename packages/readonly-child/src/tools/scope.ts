import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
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

/** Runs ripgrep through the scope, with these flags added to its own. */
type Search<H> = (flags: string[], signal: AbortSignal) => Promise<H[]>;

export function parseHits(output: string): Hit[] {
  return Array.from(output.matchAll(/(\.\/[^\0]*)\0(\d*)/g), ([, path = "", count]) => ({
    path,
    count: Number(count),
  }));
}

async function ifQuick<H>(
  search: Search<H>,
  flags: string[],
  signal: AbortSignal,
): Promise<H[] | undefined> {
  const tooSlow = AbortSignal.timeout(WHOLE_SEARCH_MS);
  return search(flags, AbortSignal.any([signal, tooSlow])).catch((error) => {
    if (error !== tooSlow.reason) throw error;
    return undefined;
  });
}

const isInRepository = (folder: string): boolean =>
  existsSync(join(folder, ".git")) ||
  (dirname(folder) !== folder && isInRepository(dirname(folder)));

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
   * Runs a search over the scope. Gives its hits in order, and apart from them those that
   * `.gitignore` excludes. Files that `isWanted` picks are hits too, with a count of 0.
   */
  async survey<H extends Hit>(
    search: Search<H>,
    isWanted?: (path: string) => boolean,
  ): Promise<{ hits: (H | Hit)[]; ignored: (H | Hit)[] }> {
    const wide = [...this.#globs, "--no-ignore"];
    const first = new AbortController();
    const start = (...stops: AbortSignal[]): Promise<H[] | undefined> => {
      const signal = AbortSignal.any([this.#context.signal, ...stops]);
      return this.#includesIgnored ? search(wide, signal) : ifQuick(search, wide, signal);
    };
    // The search starts beside the listing, and again if that finds installed packages to skip.
    const early = start(first.signal);
    const settled = early.catch(() => {});
    try {
      const listed = await this.#listFiles();
      if (!this.#includesIgnored) await this.#skipInstalls(listed);
      if (this.#skips.length > 0) first.abort();
      const [all, wanted] = await Promise.all([
        first.signal.aborted ? start() : early,
        isWanted ? this.#listWanted(listed, isWanted) : [],
      ]);
      this.#unignored = new Set(listed);
      const matching = all ?? (await this.#searchNarrowly(search));
      const byPath = new Map([...wanted, ...matching].map((hit) => [hit.path, hit]));
      const found = sortByPath([...byPath.values()], ({ path }) => path);
      const isIn = ({ path }: Hit): boolean => this.#includesIgnored || this.#unignored.has(path);
      return { hits: found.filter(isIn), ignored: found.filter((hit) => !isIn(hit)) };
    } finally {
      first.abort();
      await settled;
    }
  }

  nameIgnored(
    hits: readonly Hit[],
    lead = "Files that .gitignore excludes match too",
  ): Promise<void> {
    return this.name(`${lead}; set includeIgnored`, byIgnoredFolder(hits, this.#unignored));
  }

  /** Gives the files that ripgrep prints for `--files` or `--count`, less the hidden ones. */
  async run(args: string[], signal?: AbortSignal): Promise<Hit[]> {
    return parseHits(await this.output(args, signal)).filter(({ path }) => !this.isHidden(path));
  }

  /** What ripgrep prints, hidden files included. */
  async output(args: string[], signal = this.#context.signal, maxLength?: number): Promise<string> {
    const paths = [this.isFolder ? "." : `./${basename(this.#place.real)}`];
    const { rgPath } = this.#context;
    const flags = this.#includesIgnored ? [...args, "--no-ignore"] : [...args, ...this.#skips];
    const where = { cwd: this.cwd, paths, maxLength };
    const { text, isComplete } = await ripgrep(flags, where, { rgPath, signal });
    if (!isComplete) this.#noteUnreadable();
    return text;
  }

  isHidden(printed: string): boolean {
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
    const named = hits.slice(0, over === -1 ? undefined : over);
    // A name gives nothing away if its folder is inside the root, and there are far fewer folders.
    const folders = [...new Set(named.map(({ path }) => posix.dirname(path)))];
    const admitted = await Promise.all(folders.map((folder) => this.admit(folder)));
    const inside = new Set(folders.filter((_, at) => admitted[at]));
    const names = named
      .filter(({ path }) => inside.has(posix.dirname(path)))
      .map(({ path, count }) => showPath(this.#fromRoot(path)) + (count ? ` (${count})` : ""));
    const rest = over === -1 ? [] : [`and ${hits.length - over} more`];
    this.#context.page.note(`${lead}: ${[...names, ...rest].join(", ")}`);
  }

  #fromRoot(printed: string): string {
    const { relative } = this.#place;
    const folder = this.isFolder ? relative : posix.dirname(relative);
    return folder === "" || folder === "." ? printed.slice(2) : folder + printed.slice(1);
  }

  #noteUnreadable(): undefined {
    if (this.#isComplete)
      this.#context.page.note("Some files could not be opened, and are left out.");
    this.#isComplete = false;
  }

  async #listFiles(): Promise<string[]> {
    // One thread does least work in all, and the search beside it has use for the others.
    const list = async (...flags: string[]): Promise<string[]> =>
      (await this.output(["--files", "--threads=1", ...flags])).split("\0").slice(0, -1);
    const files = await list();
    // A repository further up may ignore all of this folder, which is not what its user means.
    return files.some((path) => !this.isHidden(path)) ? files : list("--no-ignore-parent");
  }

  /** Ignored ones too. Most folders without a repository need no second listing to have none. */
  async #listWanted(listed: string[], isWanted: (path: string) => boolean): Promise<Hit[]> {
    const mayHaveAny =
      listed.some((path) => path.endsWith("/.gitignore") || isWanted(path)) ||
      isInRepository(this.cwd);
    if (!mayHaveAny) return [];
    const all = await this.output(["--files", "--threads=1", ...this.#globs, "--no-ignore"]);
    const wanted = all.split("\0").filter((path) => isWanted(path) && !this.isHidden(path));
    return wanted.map((path) => ({ path, count: 0 }));
  }

  /** They can outweigh the project a hundred times over, and are seldom what is asked about. */
  async #skipInstalls(unignored: string[]): Promise<void> {
    const folders = await ignoredInstalls(this.cwd, unignored);
    this.#skips = folders.map((path) => `--glob=!${path.slice(1).replace(/[*?[{}\\]/g, "[$&]")}`);
    await this.name(
      "Installed packages are left out unless includeIgnored is set",
      folders.filter((path) => !this.isHidden(path)).map((path) => ({ path, count: 0 })),
    );
  }

  async #searchNarrowly<H extends Hit>(search: Search<H>): Promise<H[]> {
    const small = `--max-filesize=${LARGE_FILE_MIB}M`;
    const searched = new Set((await this.run(["--files", small])).map(({ path }) => path));
    const all = await this.run(["--files", "--no-ignore", ...this.#globs]);
    const skipped = all.filter(({ path }) => !searched.has(path));
    await this.name(
      `Searching everything took too long. Not searched are ignored files and those over ${LARGE_FILE_MIB} MiB; give one as path, with includeIgnored. They are in`,
      sortByPath(byIgnoredFolder(skipped, this.#unignored), ({ path }) => path),
    );
    return search([...this.#globs, small], this.#context.signal);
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
