import { messageOf, RuntimeRegistryError } from "../../errors.ts";
import { futureRealpath, isWithin, type Machine } from "../../machine/machine.ts";

/** A value, and the file or variable that gave it. */
export interface Setting<T = string> {
  value: T;
  origin: string;
}

export const OPTION = "option";
export const DEFAULT = "default";

export const isConfigured = ({ origin }: { origin: string }): boolean =>
  origin !== OPTION && origin !== DEFAULT;

export const wordsOf = (text = ""): string[] => text.split(/\s+/).filter(Boolean);

export const isTrue = (text = ""): boolean => /^(1|y|yes|t|true|on)$/i.test(text);

/** Logs reach agents, and the address of a private index can hold a password or a token. */
export function redact(text: string): string {
  return text
    .replace(/\/\/[^/\s]+@/g, "//***@")
    .replace(/(https?:\/\/[^/\s]+\/t\/)[^/\s]+/g, "$1***")
    .replace(/(https?:\/\/[^\s?]+\?)\S+/g, "$1***");
}

export function unusable(origin: string, reason: string): RuntimeRegistryError {
  return new RuntimeRegistryError(
    "SOURCE_UNUSABLE",
    redact(`The package source set in ${origin} cannot be used: ${reason}`),
  );
}

/** Reads installers' settings files, apart from those that a cell could have written. */
export class UserSettings {
  readonly machine: Machine;
  /** What is not followed, in words for the user. */
  readonly ignored = new Set<string>();
  readonly #workspaces: string[];

  constructor(machine: Machine, workspaces: string[]) {
    this.machine = machine;
    this.#workspaces = workspaces;
  }

  /**
   * A workspace that holds the whole home folder would void every setting. There, only a file that
   * belongs to a project or an environment (`isProjects`) counts as being in it.
   */
  async isInWorkspace(file: string, isProjects = false): Promise<boolean> {
    const { machine } = this;
    const real = (path: string): Promise<string> => futureRealpath(machine, path);
    const paths = [file, await real(machine.path.dirname(file)), await real(file)];
    const home = await real(machine.home);
    const workspaces = [...this.#workspaces, ...(await Promise.all(this.#workspaces.map(real)))];
    return workspaces
      .filter((workspace) => isProjects || !isWithin(machine, workspace, home))
      .some((workspace) => paths.some((path) => isWithin(machine, workspace, path)));
  }

  /** Gives nothing for a file that is absent or ignored, or in which `parse` finds nothing. */
  async read<T>(
    file: string,
    parse: (text: string) => T | undefined | Promise<T | undefined>,
    isProjects = false,
  ): Promise<Setting<T> | undefined> {
    let value: T | undefined;
    let failure: unknown;
    try {
      const text = await this.machine.fs.read(file);
      if (text === undefined) return undefined;
      value = await parse(text.replace(/\r\n?/g, "\n"));
      if (value === undefined) return undefined;
    } catch (error) {
      failure = error;
    }
    if (await this.isInWorkspace(file, isProjects)) {
      this.ignored.add(`${file}, which a cell could write`);
      return undefined;
    }
    if (value !== undefined) return { value, origin: file };
    // A parser's further lines quote the file, which may hold a password.
    throw unusable(file, messageOf(failure).split("\n", 1)[0] ?? "");
  }

  /** For a setting that narrows what gets installed, and that its owner would expect to hold. */
  drop(key: string, origin: string): void {
    this.ignored.add(`${key} in ${origin}, which is not passed to the installer`);
  }

  /** Installers run in an empty directory, so every path that they get must be absolute. */
  absolute(location: string, base = "."): string {
    if (/^[a-z][a-z\d+]+:\/\//i.test(location)) return location;
    const { path, home } = this.machine;
    return path.resolve(
      base,
      location.replace(/^~(?=$|[\\/])/, () => home),
    );
  }
}
