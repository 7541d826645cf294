import { posix, win32 } from "node:path";
import type { FileSystem, MachineOptions } from "../index.ts";

/** Files by path: their text, or `-> target` for a link. Directories follow from the paths. */
export function fakeMachine(
  platform: NodeJS.Platform,
  env: Record<string, string>,
  files: Record<string, string>,
): MachineOptions & { fs: FileSystem } {
  const path = platform === "win32" ? win32 : posix;
  const fold = (name: string) => (platform === "linux" ? name : name.toLowerCase());
  const contents = new Map(
    Object.entries(files).map(([file, text]) => [path.normalize(file), text]),
  );
  const children = (directory: string) => {
    const start = directory.endsWith(path.sep) ? directory : directory + path.sep;
    const below = [...contents.keys()].filter((file) => file.startsWith(start));
    return [...new Set(below.map((file) => file.slice(start.length).split(path.sep)[0] ?? ""))];
  };
  const linkAt = (file: string) => contents.get(file)?.match(/^-> (.*)/)?.[1];

  function real(target: string, followLast = true): string | undefined {
    const parent = path.dirname(target);
    if (parent === target) return target;
    const directory = real(parent);
    const name =
      directory && children(directory).find((each) => fold(each) === fold(path.basename(target)));
    if (!directory || !name) return undefined;
    const file = path.join(directory, name);
    const link = followLast && linkAt(file);
    return link ? real(path.resolve(directory, link)) : file;
  }

  const fs: FileSystem = {
    list: async (directory) => (real(directory) ? children(real(directory) ?? "") : []),
    read: async (file) => contents.get(real(file) ?? ""),
    realpath: async (target) => real(target),
    readlink: async (target) => linkAt(real(target, false) ?? ""),
    async stat(target) {
      const file = real(target);
      return file
        ? { isFile: contents.has(file), mode: 0o755, size: 1, mtimeMs: 1, ino: 1 }
        : undefined;
    },
  };
  return { platform, env, fs, exportRegistryKey: async () => "" };
}

export const pythonAt = (prefix: string, minor = "3.12") => ({
  [`${prefix}/bin/python${minor}`]: "",
  [`${prefix}/bin/python3`]: `-> python${minor}`,
  [`${prefix}/include/python${minor}/patchlevel.h`]: `#define PY_VERSION      "${minor}.4"`,
});

export const venvAt = (
  prefix: string,
  base = "/base/bin/python3",
  config = "version = 3.12.0",
) => ({
  [`${prefix}/pyvenv.cfg`]: `home = ${posix.dirname(base)}\n${config}\n`,
  [`${prefix}/bin/python`]: `-> ${base}`,
  [`${prefix}/bin/python3`]: "-> python",
});

export const condaAt = (prefix: string) => ({
  [`${prefix}/conda-meta/python-abi3-3.12-hd8ed1ab_2.json`]: "{}",
  [`${prefix}/conda-meta/python-dateutil-2.9.0-py_0.json`]: "{}",
  [`${prefix}/conda-meta/python-3.12.7-h1_0_cpython.json`]: "{}",
  [`${prefix}/bin/python3.12`]: "",
  [`${prefix}/bin/python3.1`]: "-> python3.12",
  [`${prefix}/bin/python`]: "-> python3.12",
});

export const rAt = (home: string, version = "4.4.1", declared = home) => ({
  [`${home}/bin/R`]: `#!/bin/sh\nR_HOME_DIR="${declared}"\n`,
  [`${home}/bin/Rscript`]: "",
  [`${home}/library/utils/DESCRIPTION`]: `Package: utils\nBuilt: R ${version}; x86_64-pc-linux-gnu; 2024-06-14; unix\n`,
});
