import { accessSync, constants, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { chmod, rename, stat, symlink } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { ENVIRONMENT_MARKS, isGuarded, isHidden } from "@benchwork/defaults/paths";
import { attempt, systemCodeOf } from "../errors.ts";
import { contains, futureRealpath, type Machine, pathList, type Variables } from "./machine.ts";
import { inspect, isFresh, VENV_PART } from "./workspace/listing.ts";
import { pinned } from "./workspace/pinned.ts";

/** A path that a sandboxed cell must not change, or not even read. */
export interface Guard {
  /** Other programs run what it holds. For an environment, this is the file that marks it as one. */
  trigger?: string;
  hides?: "file" | "folder";
  /** A folder that may not be read. */
  isLocked?: true;
  /** Set if it is a link, which no mount can cover. */
  target?: string;
  /** A mount is lost when its file is replaced from outside, as editors do. This changes then. */
  identity: string;
}
export type Guards = Map<string, Guard>;

interface Folder {
  stamp: string;
  folders: string[];
  links: string[];
  guards: [string, Guard][];
}

/** What packages and histories hold, such as certifi's `cacert.pem`, is not hidden. */
const NOT_SEARCHED = /^(?:\.git|node_modules|site-packages)$/i;
/** uv, pixi and editors start the interpreter in there, whether or not it has an environment's mark. */
const USUAL_ENVIRONMENT = /^\.(?:venv|pixi)$/i;
const KEY_FOLDER = /(?:^|\/)\.ssh$/i;

/** Programs outside the sandbox, the registry's own among them, run what these variables name. */
const RUN_FROM = /^(PATH|LD_LIBRARY_PATH|PYTHONUSERBASE|R_(LIBS\w*|PROFILE_USER|ENVIRON_USER))$/;

/** The real paths that an environment's programs run code from, and of `more`. */
export function runFromPaths(
  machine: Machine,
  env: Variables,
  more: string[] = [],
): Promise<string[]> {
  const named = Object.entries(env).flatMap(([name, value]) =>
    RUN_FROM.test(name) ? pathList(machine, value) : [],
  );
  return Promise.all([...named, ...more].map((path) => futureRealpath(machine, path)));
}

interface SearchOptions {
  /** Neither guarded nor searched, unless they are roots. */
  skipped: string[];
  /** Not hidden, whatever their names. */
  revealed: string[];
  alsoGuarded?: string[];
  /** The deepest folders beyond these are not searched. */
  maxFolders?: number;
}

/** Finds the guarded and hidden paths in some folders. A folder is read again only if it changed. */
export class GuardSearch {
  readonly #roots: string[];
  readonly #skipped: Set<string>;
  readonly #revealed: Set<string>;
  readonly #alsoGuarded: Set<string>;
  readonly #maxFolders: number;
  #known = new Map<string, Folder>();

  constructor(roots: string[], options: SearchOptions) {
    this.#roots = roots;
    this.#skipped = new Set(options.skipped);
    this.#revealed = new Set(options.revealed);
    this.#alsoGuarded = new Set(options.alsoGuarded);
    this.#maxFolders = options.maxFolders ?? Infinity;
  }

  /** As of the last search. */
  get links(): string[] {
    return [...this.#known.values()].flatMap(({ links }) => links);
  }

  async find(): Promise<Guards> {
    const guards: Guards = new Map();
    const known = new Map<string, Folder>();
    const queue = [...this.#roots];
    for (const path of queue) {
      const folder = known.has(path) ? undefined : this.#read(path);
      if (!folder) continue;
      known.set(path, folder);
      for (const inner of folder.folders) queue.push(inner);
      for (const [each, guard] of folder.guards) guards.set(each, guard);
      if (known.size >= this.#maxFolders) break;
      if (known.size % 1000 === 0) await yieldToOthers();
    }
    this.#known = known;
    // A link is guarded where it leads.
    for (const [path, { target, trigger, hides }] of [...guards]) {
      const real = target && attempt(() => realpathSync(path));
      if (!real || this.#skipped.has(real)) continue;
      if (!this.#roots.some((root) => contains(root, real))) continue;
      const isSecret = hides && (KEY_FOLDER.test(path) || inspect(real)?.kind === "file");
      if (!trigger && !isSecret) continue;
      for (const [, guard] of this.#guardAt(real, undefined, isSecret === true))
        guards.set(real, { ...guards.get(real), ...guard });
    }
    return guards;
  }

  #read(path: string): Folder | undefined {
    const status = attempt(() => lstatSync(path));
    if (!status?.isDirectory()) return undefined;
    const stamp = `${status.ino}:${status.ctimeMs}`;
    const earlier = this.#known.get(path);
    if (earlier?.stamp === stamp) return earlier;
    const folder: Folder = {
      stamp: isFresh(status.ctimeMs) ? "" : stamp,
      ...{ folders: [], links: [], guards: [] },
    };
    try {
      this.#fill(folder, path);
    } catch (error) {
      // A cell could make it readable again, and there is no telling what it holds.
      if (systemCodeOf(error) === "EACCES")
        folder.guards = [[path, { identity: stamp, hides: "folder", isLocked: true }]];
      else if (systemCodeOf(error) !== "ENOENT") throw error;
    }
    return folder;
  }

  #fill(folder: Folder, path: string): void {
    accessSync(path, constants.X_OK);
    const entries = readdirSync(path, { withFileTypes: true });
    const mark = entries.find(({ name }) => ENVIRONMENT_MARKS.includes(name.toLowerCase()));
    const parent = path.slice(path.lastIndexOf("/") + 1);
    const isInside = mark !== undefined && !this.#roots.includes(path);
    if (isInside) {
      const trigger = USUAL_ENVIRONMENT.test(parent) ? path : `${path}/${mark.name}`;
      folder.guards.push(...this.#guardAt(path, trigger, false));
    }
    for (const entry of entries) {
      const { name } = entry;
      const inner = `${path}/${name}`;
      if (this.#skipped.has(inner)) continue;
      // A venv may share its folder with the user's files. Its own parts hold no credentials.
      const isPart = mark && (entry === mark || VENV_PART.test(name));
      if (isInside && (isPart || (mark?.name !== "pyvenv.cfg" && !isHidden(name)))) continue;
      const runs =
        entry === mark ||
        isGuarded(name) ||
        USUAL_ENVIRONMENT.test(name) ||
        this.#alsoGuarded.has(inner);
      const hides = entry.isDirectory() ? KEY_FOLDER.test(name) : isHidden(`${parent}/${name}`);
      if (runs || hides || isPart)
        folder.guards.push(...this.#guardAt(inner, runs ? inner : undefined, hides));
      if (entry.isSymbolicLink()) folder.links.push(inner);
      if (entry.isDirectory() && !hides && !isPart && !NOT_SEARCHED.test(name))
        folder.folders.push(inner);
    }
  }

  #guardAt(path: string, trigger: string | undefined, isSecret: boolean): [string, Guard][] {
    const status = attempt(() => lstatSync(path));
    if (!status) return [];
    const guard: Guard = { identity: `${status.ino}:${status.birthtimeMs}` };
    if (trigger) guard.trigger = trigger;
    if (status.isSymbolicLink()) guard.target = readlinkSync(path);
    if (isSecret && !this.#revealed.has(path))
      guard.hides = status.isDirectory() ? "folder" : "file";
    return [[path, guard]];
  }
}

/** A cell could otherwise shield what it made, by taking the owner's rights to the folder. */
async function unlock(folder: string): Promise<void> {
  await stat(folder)
    .then(({ mode }) => ((mode & 0o700) === 0o700 ? undefined : chmod(folder, mode | 0o700)))
    .catch(() => {});
}

/**
 * Renames what has come to be run by other programs since `before`, and puts back guarded links.
 * No mount can guard a path that does not exist, or a link. Gives each old path with its new one.
 */
export async function setAside(search: GuardSearch, before: Guards): Promise<[string, string][]> {
  const moved: [string, string][] = [];
  const unlocked = new Set<string>();
  for (;;) {
    const now = await search.find();
    const added = [...now].flatMap(([path, { trigger, target }]) => {
      const earlier = before.get(path);
      if (earlier?.target && earlier.target !== target) return path;
      return trigger && !earlier?.trigger ? trigger : [];
    });
    const locked = [...now.keys()].filter(
      (path) => now.get(path)?.isLocked && !before.get(path)?.isLocked && !unlocked.has(path),
    );
    for (const path of locked) await unlock(path).finally(() => unlocked.add(path));
    if (added.length + locked.length === 0) break;
    // Innermost first. A folder that is renamed is then searched too.
    for (const path of added.sort().reverse()) {
      let name = ".blocked";
      for (let n = 2; attempt(() => lstatSync(path + name)); n++) name = `.blocked-${n}`;
      await unlock(dirname(path));
      await pinned(path, (place) => rename(place, place + name));
      moved.push([path, path + name]);
    }
  }
  for (const [path, { target }] of before) {
    if (!target || attempt(() => lstatSync(path))) continue;
    await unlock(dirname(path));
    await pinned(path, (place) => symlink(target, place)).catch(() => {});
  }
  return moved;
}
