import { lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Runtime } from "../discovery/runtime.ts";
import { DRIVERS_FOLDER } from "../drivers.ts";
import { contains, futureRealpath, linkChain, type Machine } from "../machine/machine.ts";
import { orNone } from "../machine/process-tree.ts";
import type { Probe } from "./probe.ts";

const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((top) => top !== path && contains(top, path)));

/** A prefix such as `~/.local`, or a project that is its own venv, holds far more than a runtime. */
export function prefixFolders(machine: Machine, prefix: string, workspaces: string[]): string[] {
  return holdsMore(machine, prefix, workspaces)
    ? ["bin", "lib", "lib64", "pyvenv.cfg"].map((part) => join(prefix, part))
    : [prefix];
}

const holdsMore = ({ home }: Machine, folder: string, workspaces: string[]): boolean =>
  [join(home, ".local"), ...workspaces].some((each) => contains(folder, each));

/**
 * What a runtime must be able to read in a sandbox: its own folders, its base interpreter's, and with
 * a probe, its libraries and what they link to. Editable projects are not among them.
 */
export async function runtimeFolders(
  machine: Machine,
  { interpreterPath, baseExecutable, prefix, rHome }: Runtime,
  { libraries, editable }: Pick<Probe, "libraries" | "editable"> = { libraries: [], editable: [] },
  workspaces: string[] = [],
): Promise<string[]> {
  const executables = [
    ...(await linkChain(machine, interpreterPath)),
    baseExecutable ?? interpreterPath,
  ];
  const prefixes = [
    ...[prefix, rHome].filter((folder) => folder !== undefined),
    ...executables.map((path) => dirname(path).replace(/(?<=.)\/bin$/, "")),
  ].flatMap((folder) => prefixFolders(machine, folder, workspaces));
  const own = libraries.filter((folder) => !editable.includes(folder));
  const fixed = await outsideOf(machine, workspaces, own);
  // Only the links in folders that no cell can write are followed.
  const guarded = own.filter(
    (each) => fixed.includes(each) || prefixes.some((top) => contains(top, each)),
  );
  const others = await outsideOf(machine, workspaces, outermost(guarded.flatMap(linkedFrom)));
  return outermost([DRIVERS_FOLDER, ...prefixes, ...fixed, ...others]);
}

/** Leaves out what holds too much, and each path that leads through a workspace, even by a link. */
export async function outsideOf(
  machine: Machine,
  workspaces: string[],
  paths: string[],
): Promise<string[]> {
  const isOutside = async (path: string): Promise<boolean> => {
    const real = await futureRealpath(machine, path);
    if (workspaces.some((each) => contains(each, real))) return false;
    return dirname(path) === path || isOutside(dirname(path));
  };
  const outside = await Promise.all(paths.map(isOutside));
  return paths.filter((path, at) => outside[at] && !holdsMore(machine, path, workspaces));
}

/** renv and flit link whole packages. uv's symlink mode links each file into its cache. */
function linkedFrom(library: string): string[] {
  return orNone(() => readdirSync(library, { withFileTypes: true })).flatMap((entry) => {
    const path = join(library, entry.name);
    if (entry.isSymbolicLink()) return orNone(() => [realpathSync(path)]);
    const metadata = join(path, "METADATA");
    const isLinked = (): boolean => lstatSync(metadata).isSymbolicLink();
    if (!entry.name.endsWith(".dist-info")) return [];
    return orNone(() => (isLinked() ? [resolve(path, readlinkSync(metadata), "../..")] : [])).map(
      (unpacked) => unpacked.replace(/(\/archive-v\d+)\/[^/]+$/, "$1"),
    );
  });
}
