import { execFile } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import {
  createFileStore,
  type ListedInterpreter,
  type NotebookLanguage,
  openRegistry,
  type Registry,
  type StateStore,
} from "@benchwork/runtime-registry";
import { startKernel } from "@benchwork/runtime-registry/kernel";
import { NotebookError } from "./errors.ts";

/** The registry wants an interpreter's own path, where a user may type `python3` or name a shim. */
async function locate(named: string): Promise<string> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, named));
  const path =
    named === basename(named) && !existsSync(named)
      ? (onPath.find((each) => existsSync(each)) ?? named)
      : named;
  if (!path.includes(`${sep}shims${sep}`)) return path;
  // Naming it is consent to run it, and only running a pyenv or asdf shim shows its target.
  const args = /^R/.test(basename(path))
    ? ["--no-echo", "--no-init-file", "-e", "cat(file.path(R.home('bin'), 'R'))"]
    : ["-I", "-S", "-c", "import sys; sys.stdout.write(sys.executable)"];
  return promisify(execFile)(path, args, { timeout: 30_000 }).then(
    ({ stdout }) => stdout,
    () => path,
  );
}

/** An environment's folder may hold both languages. */
function programsIn(name: string): string[] {
  const programs = ["bin/python", "bin/R"].map((program) => join(name, program)).filter(existsSync);
  return programs.length > 0 ? programs : [name];
}

export async function enableNamed(
  registry: Registry,
  names: string[],
): Promise<ListedInterpreter[]> {
  const enabled: ListedInterpreter[] = [];
  for (const name of names.flatMap(programsIn)) {
    const runtime = await registry.enable(await locate(name));
    if (!runtime.runnable)
      throw new NotebookError("RUNTIME_NOT_RUNNABLE", `${name} does not start: ${runtime.detail}`);
    enabled.push(runtime);
  }
  return enabled;
}

/** Whether the interpreter, or a link that led to it, is at or below one of the paths. */
export function isUnder(
  paths: string[],
  { envId, aliases = [] }: { envId: string; aliases?: string[] },
): boolean {
  // A venv's program is a link to its base, which is another runtime.
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  const bases = [...paths, ...paths.filter(isFolder).map((path) => realpathSync(path))];
  const routes = bases.flatMap((base) => [envId, ...aliases].map((path) => relative(base, path)));
  return routes.some((route) => route.split(sep)[0] !== ".." && !isAbsolute(route));
}

/** One that is enabled, or else the newest. One inside a project could be any program, so it is not offered. */
export function suggestRuntime(
  language: NotebookLanguage,
  runtimes: readonly ListedInterpreter[],
  projects: string[],
): ListedInterpreter | undefined {
  // A service or a container starts in the root, which is no project.
  const folders = [process.cwd(), ...projects].filter((folder) => folder !== sep);
  const usable = runtimes.filter(
    (each) => each.language === language && each.runnable && each.kind !== "remote",
  );
  return (
    // A managed environment is enabled from the start, which says less than the user's own choice.
    usable.find(({ enabled, provenance }) => enabled && provenance === "user-own") ??
    usable.find(({ enabled }) => enabled) ??
    usable.find((each) => !isUnder(folders, each))
  );
}

interface RuntimeChoice {
  registry: Registry;
  named: ListedInterpreter[];
  /** The id of an enabled runtime: the one that was named, or else the one that is suggested. */
  runtimeFor(language: NotebookLanguage): Promise<string | undefined>;
}

/** Reads the root's state, but keeps changes to the grants in memory. */
function scratchStore(root: string): StateStore {
  const lasting = createFileStore(join(root, "state"));
  const changed = new Map<string, string | undefined>();
  return {
    read: async (key) => (changed.has(key) ? changed.get(key) : lasting.read(key)),
    async update(key, change) {
      if (key !== "settings") return lasting.update(key, change);
      const stored = await lasting.read(key);
      changed.set(key, change(changed.has(key) ? changed.get(key) : stored));
    },
  };
}

/** For a command that runs a file once. What it enables lasts only as long as the registry. */
export async function chooseRuntimes(
  root: string,
  named: string[],
  project: string,
): Promise<RuntimeChoice> {
  const registry = await openRegistry({ root, startKernel, store: scratchStore(root) });
  const enabled = await enableNamed(registry, named);
  return {
    registry,
    named: enabled,
    async runtimeFor(language) {
      const runtime =
        enabled.find((each) => each.language === language) ??
        suggestRuntime(language, await registry.list(), [project]);
      return runtime && (await registry.enable(runtime.envId)).envId;
    },
  };
}
