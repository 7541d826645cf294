import { homedir } from "node:os";
import { type PlatformPath, posix, win32 } from "node:path";
import { type FileSystem, nodeFileSystem } from "./file-system.ts";
import { exportRegistryKey } from "./windows-registry.ts";

export type Variables = Record<string, string | undefined>;

/** What is known of the computer. Each part defaults to the real one. */
export interface MachineOptions {
  platform?: NodeJS.Platform;
  env?: Variables;
  fs?: FileSystem;
  /** The text that `reg export` writes for a Windows registry key; empty if it is absent. */
  exportRegistryKey?: (key: string) => Promise<string>;
}

export interface Machine extends Required<MachineOptions> {
  windows: boolean;
  path: PlatformPath;
  home: string;
}

export function describeMachine(options: MachineOptions = {}): Machine {
  const platform = options.platform ?? process.platform;
  const windows = platform === "win32";
  const env: Variables = {};
  for (const [name, value] of Object.entries(options.env ?? process.env)) {
    // Windows ignores the case of names; an empty value means unset to every tool we read.
    if (value) env[windows ? name.toUpperCase() : name] = value;
  }
  return {
    platform,
    windows,
    env,
    path: windows ? win32 : posix,
    home: (windows ? env.USERPROFILE : env.HOME) ?? homedir(),
    fs: options.fs ?? nodeFileSystem,
    exportRegistryKey: options.exportRegistryKey ?? exportRegistryKey,
  };
}

/** The absolute entries of a list such as PATH. Relative ones would depend on the cwd. */
export function pathList({ path }: Machine, list: string | undefined): string[] {
  return (list ?? "")
    .split(path.delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, "$1"))
    .filter((entry) => path.isAbsolute(entry));
}

/** Each place at which PATH could have the program. */
export const onPath = (machine: Machine, program: string): string[] =>
  pathList(machine, machine.env.PATH).map((folder) =>
    machine.path.join(folder, machine.windows ? `${program}.exe` : program),
  );

export const isFile = ({ fs }: Machine, path: string): Promise<boolean> =>
  fs.stat(path).then(
    (status) => status?.isFile === true,
    () => false,
  );

export const xdgData = ({ env, path, home }: Machine): string =>
  env.XDG_DATA_HOME ?? path.join(home, ".local", "share");

export function dataDirectory(machine: Machine): string {
  const { platform, env, path, home } = machine;
  if (platform === "win32") return env.LOCALAPPDATA ?? path.join(home, "AppData", "Local");
  return platform === "darwin" ? path.join(home, "Library/Application Support") : xdgData(machine);
}

/** The real path that `target` has, or would have once its missing directories are made. */
export async function futureRealpath(machine: Machine, target: string): Promise<string> {
  const { fs, path } = machine;
  const real = await fs.realpath(target);
  const parent = path.dirname(target);
  if (real !== undefined || parent === target) return real ?? target;
  return path.join(await futureRealpath(machine, parent), path.basename(target));
}

/** A path, and each target that its links lead through. */
export async function linkChain(machine: Machine, link: string, hopsLeft = 40): Promise<string[]> {
  const target = hopsLeft > 0 ? await machine.fs.readlink(link) : undefined;
  if (target === undefined) return [link];
  const folder = await futureRealpath(machine, machine.path.dirname(link));
  return [link, ...(await linkChain(machine, machine.path.resolve(folder, target), hopsLeft - 1))];
}

export function isWithin({ path }: Machine, directory: string, target: string): boolean {
  const relative = path.relative(directory, target);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** `isWithin` for the sandbox's paths, which are absolute, normal and written with `/`. */
export const contains = (folder: string, path: string): boolean =>
  folder === "/" || `${path}/`.startsWith(`${folder}/`);
