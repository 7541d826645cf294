import { linkChain, type Machine } from "../machine/machine.ts";

/** The machine as one scan sees it: each question reaches the disk once. */
export interface Disk extends Machine {
  /** Remembers a derived fact, such as the version of a base that many venvs share. */
  once<T>(key: string, compute: () => Promise<T>): Promise<T>;
}

function memo(): Disk["once"] {
  const results = new Map<string, Promise<unknown>>();
  return <T>(key: string, compute: () => Promise<T>) => {
    const result = (results.get(key) as Promise<T> | undefined) ?? compute();
    results.set(key, result);
    return result;
  };
}

export function rememberingDisk(machine: Machine): Disk {
  const { fs } = machine;
  const [lists, texts, realpaths, statuses] = [memo(), memo(), memo(), memo()];
  return {
    ...machine,
    fs: {
      list: (directory) => lists(directory, () => fs.list(directory)),
      read: (file) => texts(file, () => fs.read(file)),
      realpath: (path) => realpaths(path, () => fs.realpath(path)),
      readlink: (path) => fs.readlink(path),
      stat: (path) => statuses(path, () => fs.stat(path)),
    },
    once: memo(),
  };
}

/** The paths below `base` that match a pattern whose segments may hold `*`. */
export async function expand(
  disk: Machine,
  base: string,
  pattern: string,
  onError: (error: unknown) => void,
): Promise<string[]> {
  const { fs, path, windows } = disk;
  const star = pattern.indexOf("*");
  if (star === -1) return [path.resolve(base, pattern)];

  const start = pattern.lastIndexOf("/", star) + 1;
  const [segment = "", ...rest] = pattern.slice(start).split("/");
  const directory = path.join(base, pattern.slice(0, start));
  const source = segment.replaceAll(".", "\\.").replaceAll("*", ".*");
  const matcher = new RegExp(`^${source}$`, windows ? "is" : "s");
  const names = await fs.list(directory).catch((error) => onError(error) ?? []);
  const matches = names
    .filter((name) => matcher.test(name))
    .map((name) => path.join(directory, name));
  if (rest.length === 0) return matches;
  const below = matches.map((match) => expand(disk, match, rest.join("/"), onError));
  return (await Promise.all(below)).flat();
}

/** Why the file cannot be started, if it cannot. */
export async function executableProblem(
  disk: Disk,
  executable: string,
): Promise<{ problem?: string; missing?: boolean }> {
  const real = await disk.fs.realpath(executable);
  const status = real === undefined ? undefined : await disk.fs.stat(real);
  if (status === undefined) {
    const target = (await linkChain(disk, executable)).at(-1);
    const link = target === executable ? "" : ` links to ${target}, which`;
    return { problem: `${executable}${link} does not exist.`, missing: true };
  }
  const runs = status.isFile && (disk.windows || (status.mode & 0o111) !== 0);
  return runs ? {} : { problem: `${executable} is not an executable file.` };
}
