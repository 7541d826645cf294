import { constants, type Stats } from "node:fs";
import { type FileHandle, lstat, open, readdir, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { messageOf, ReadOnlyChildError, systemCode } from "../errors.ts";
import { foldName } from "../utf8.ts";
import { compileDeny, withAbsolutePaths } from "./deny.ts";
import { ToolError } from "./errors.ts";

/** A path that was found to be inside the root and not hidden. */
export interface Located {
  /** Absolute, with every link resolved. */
  real: string;
  /** From the root, with `/` separators; `""` for the root itself. */
  relative: string;
}

export interface Opened {
  handle: FileHandle;
  stats: Stats;
  /** A path to the opened object that no later rename can redirect, where the system has one. */
  stablePath: string;
}

export class HiddenPathError extends ToolError {
  constructor() {
    super("That path is hidden from these tools. Its owner can allow it with a !glob in deny.");
  }
}

/** One text whatever lies there, so that the child cannot probe for files outside. */
const outside = (): ToolError =>
  new ToolError("That path does not lead to a place inside the working directory.");

function relativeInside(base: string, path: string): string | undefined {
  const inside = relative(base, path);
  const leaves = inside === ".." || inside.startsWith(`..${sep}`) || isAbsolute(inside);
  return leaves ? undefined : inside.replaceAll(sep, "/");
}

/** Resolves the links in as much of a path as exists. `failure` says why the rest did not. */
async function resolveExisting(
  path: string,
): Promise<{ real: string; missing: string[]; failure?: unknown }> {
  const missing: string[] = [];
  let failure: unknown;
  for (let existing = path; ; existing = dirname(existing)) {
    try {
      return { real: await realpath(existing), missing, failure };
    } catch (error) {
      failure ??= error;
      if (existing === dirname(existing)) return { real: existing, missing, failure };
      missing.unshift(basename(existing));
    }
  }
}

/** The directory tree that the tools may see. Every path they touch or report goes through here. */
export class Root {
  readonly path: string;
  readonly #isDenied: (path: string) => boolean;
  readonly #hiddenFolder: string | undefined;

  private constructor(path: string, deny: readonly string[], hiddenFolder: string | undefined) {
    this.path = path;
    this.#isDenied = compileDeny(deny);
    this.#hiddenFolder = hiddenFolder;
  }

  static async open(cwd: string, deny: readonly string[], scratchDir: string): Promise<Root> {
    let path: string;
    try {
      path = await realpath(cwd);
      if (!(await stat(path)).isDirectory()) throw new Error(`${cwd} is not one`);
    } catch (cause) {
      throw new ReadOnlyChildError(
        "invalid-options",
        `cwd: expected a directory (${messageOf(cause)})`,
        { cause },
      );
    }
    const { real, missing } = await resolveExisting(resolve(scratchDir));
    const hiddenFolder = relativeInside(path, join(real, ...missing));
    if (hiddenFolder === "") {
      throw new ReadOnlyChildError(
        "invalid-options",
        "scratchDir: cannot be cwd itself, since it is hidden from the child",
      );
    }
    return new Root(path, withAbsolutePaths(deny, [path, resolve(cwd)]), hiddenFolder);
  }

  isHidden(relativePath: string): boolean {
    const folder = this.#hiddenFolder;
    return (
      (folder !== undefined && `${relativePath}/`.startsWith(`${folder}/`)) ||
      this.#isDenied(relativePath) ||
      // `read` would unpack it.
      (/\.gz$/i.test(relativePath) && this.#isDenied(relativePath.slice(0, -3)))
    );
  }

  /** A path from the root as it was typed, with its links unresolved. `""` if it leads outside. */
  asTyped(given: string): string {
    return relativeInside(this.path, resolve(this.path, given)) ?? "";
  }

  #admit(real: string): Located {
    const inside = relativeInside(this.path, real);
    if (inside === undefined) throw outside();
    if (this.isHidden(inside)) throw new HiddenPathError();
    return { real, relative: inside };
  }

  async locate(given: string): Promise<Located> {
    if (given.includes("\0")) throw new ToolError("A path cannot hold a NUL character.");
    if (this.isHidden(this.asTyped(given))) throw new HiddenPathError();
    const { real, missing, failure } = await resolveExisting(resolve(this.path, given));
    const [next] = missing;
    if (next === undefined) return this.#admit(real);
    // "Not found" is safe to say only when no link, broken or looping, could have led outside.
    this.#admit(real);
    const entry = await lstat(join(real, next)).catch(() => undefined);
    if (entry?.isSymbolicLink()) throw outside();
    this.#admit(join(real, ...missing));
    const meant = systemCode(failure) === "ENOENT" && (await this.#lookAlike(real, next));
    if (meant) return this.locate(join(meant, ...missing.slice(1)));
    throw failure;
  }

  /** The one entry whose name differs only in how an accent or a space is encoded. */
  async #lookAlike(folder: string, name: string): Promise<string | undefined> {
    const [only, ...others] = (await readdir(folder).catch(() => []))
      .filter((entry) => entry !== name && foldName(entry) === foldName(name))
      .map((entry) => join(folder, entry))
      .filter((path) => !this.isHidden(this.asTyped(path)));
    if (others.length === 0) return only;
    throw new ToolError("Several names look like that one. Copy the exact name from ls.");
  }

  /** Opens a located path, and proves that it was not swapped for something else meanwhile. */
  async open({ real }: Located, kind: "file" | "directory"): Promise<Opened> {
    const requireKind = (stats: Stats): void => {
      if (kind === "file" ? stats.isFile() : stats.isDirectory()) return;
      if (stats.isDirectory()) throw new ToolError("That is a directory; use ls.");
      throw new ToolError(
        stats.isFile()
          ? "That is a file; use read."
          : "That is neither a regular file nor a directory.",
      );
    };
    requireKind(await lstat(real));
    // Without O_NONBLOCK, a FIFO put here since the check would block a thread for good.
    const handle = await open(
      real,
      constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW,
    );
    try {
      const stats = await handle.stat();
      const descriptorLink = `/proc/self/fd/${handle.fd}`;
      const opened =
        process.platform === "linux"
          ? await readlink(descriptorLink).catch(() => undefined)
          : undefined;
      if (opened === undefined) {
        const again = await lstat(this.#admit(await realpath(real)).real);
        if (again.dev !== stats.dev || again.ino !== stats.ino) throw outside();
      } else this.#admit(opened.replace(/ \(deleted\)$/, ""));
      requireKind(stats);
      return { handle, stats, stablePath: opened === undefined ? real : descriptorLink };
    } catch (error) {
      await handle.close();
      throw error;
    }
  }
}
