import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, relative, resolve } from "node:path";
import type { Runtime } from "../../discovery/runtime.ts";
import { RuntimeRegistryError } from "../../errors.ts";
import type { Probe } from "../../grants/probe.ts";
import { outsideOf, runtimeFolders } from "../../grants/runtime-folders.ts";
import { GuardSearch, type Guards, runFromPaths, setAside } from "../../machine/guards.ts";
import { contains, type Machine, type Variables } from "../../machine/machine.ts";
import type { SandboxPlan } from "../../machine/sandbox.ts";

/** bubblewrap takes 9,000 arguments, and its start grows with the square of the mounts. */
const MAX_GUARDS = 1000;
const MAX_READABLE_FOLDERS = 20_000;

/** One kernel's sandbox: its mounts, and the checks for what mounts cannot guard. */
export class CellSandbox {
  readonly plan: SandboxPlan;
  readonly #search: GuardSearch;
  readonly #mounted: Guards;
  #before: Guards;
  #running = 0;

  static async prepare(
    machine: Machine,
    base: SandboxPlan,
    { runtime, probe, env }: { runtime: Runtime; probe: Probe; env: Variables },
  ): Promise<CellSandbox> {
    const { writable } = base;
    const libraries = probe.libraries.filter((folder) => !probe.editable.includes(folder));
    const runFrom = await runFromPaths(machine, env, libraries);
    const projects = await outsideOf(machine, writable, probe.editable);
    const exempt = { skipped: [...base.hidden, ...writable], revealed: base.readable };
    const search = new GuardSearch(writable, { ...exempt, alsoGuarded: runFrom });
    const guards = await search.find();
    const shown = [...base.readable, ...projects];
    const elsewhere = new GuardSearch(shown, { ...exempt, maxFolders: MAX_READABLE_FOLDERS });
    const all = [...guards, ...[...(await elsewhere.find())].filter(([, { hides }]) => hides)];
    if (all.length > MAX_GUARDS) {
      throw new RuntimeRegistryError(
        "SANDBOX_UNAVAILABLE",
        `The sandbox can guard ${MAX_GUARDS} paths, and there are ${all.length}, such as ${all.at(-1)?.[0]}. Choose a smaller workspace.`,
      );
    }
    const pathsOf = (hides?: "file" | "folder"): string[] =>
      all.filter(([, guard]) => guard.hides === hides && !guard.target).map(([path]) => path);
    const repositories = await Promise.all(pathsOf().map(repositoryOf));
    const plan = {
      ...base,
      hidden: [...base.hidden, ...pathsOf("folder")],
      hiddenFiles: [...(base.hiddenFiles ?? []), ...pathsOf("file")],
      readable: [
        ...[...shown, ...pathsOf(), ...repositories.flat()],
        ...(await runtimeFolders(machine, runtime, probe, writable)),
      ],
    };
    return new CellSandbox(plan, search, guards);
  }

  private constructor(plan: SandboxPlan, search: GuardSearch, mounted: Guards) {
    this.plan = plan;
    this.#search = search;
    this.#mounted = mounted;
    this.#before = mounted;
  }

  /** The links in the writable folders. */
  get links(): string[] {
    return this.#search.links;
  }

  /** As a cell would write it. */
  nameOf(path: string): string {
    const [cwd = "/"] = this.plan.writable;
    return contains(cwd, path) ? relative(cwd, path) : path;
  }

  /** The paths that have appeared, or been replaced, since the mounts were made. */
  async unguarded(): Promise<string[]> {
    return [...(await this.#search.find())]
      .filter(
        ([path, { identity, target }]) => !target && this.#mounted.get(path)?.identity !== identity,
      )
      .map(([path]) => path);
  }

  /** Whatever guarded path appears while the kernel works is taken to be its doing, and renamed. */
  async watching<T>(work: () => Promise<T>): Promise<{ result: T; moved: [string, string][] }> {
    // A stop may come in the middle of a cell, whose doings are not the user's.
    if (this.#running++ === 0) this.#before = await this.#search.find().catch(() => this.#before);
    const working = work();
    await working.catch(() => {});
    const moved = --this.#running === 0 ? await setAside(this.#search, this.#before) : [];
    return { result: await working, moved };
  }
}

/** Where the `.git` of a worktree or a submodule leads, if that repository points back to it. */
async function repositoryOf(git: string): Promise<string[]> {
  if (basename(git) !== ".git") return [];
  const pathIn = async (file: string, pattern = /^(.+)/): Promise<string | undefined> => {
    const named = pattern.exec(await readFile(file, "utf8").catch(() => ""))?.[1];
    return named && realpath(resolve(dirname(file), named.trim())).catch(() => undefined);
  };
  const own = await pathIn(git, /^gitdir: (.+)/);
  if (!own) return [];
  if ((await pathIn(`${own}/gitdir`)) === git) return [(await pathIn(`${own}/commondir`)) ?? own];
  return (await pathIn(`${own}/config`, /^\s*worktree = (.+)/m)) === dirname(git) ? [own] : [];
}
