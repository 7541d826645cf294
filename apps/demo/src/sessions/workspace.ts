import { createHash } from "node:crypto";
import { constants } from "node:fs";
import {
  type FileHandle,
  lstat,
  mkdir,
  open,
  readdir,
  realpath,
  rename,
  rm,
} from "node:fs/promises";
import { dirname, join, posix, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { writeWhole } from "@benchwork/defaults/write-whole";
import { DemoError } from "../errors.ts";
import { MAX_LISTED_FILES } from "../limits.ts";

const MAX_NAME_BYTES = 200;
const MAX_SEARCHED_ENTRIES = 100_000;
/** An entry of one of these names marks its folder as an environment. */
const ENVIRONMENT_MARKERS = new Set(["pyvenv.cfg", "conda-meta"]);
const TOOL_FOLDERS = new Set([".git", "node_modules", "__pycache__", ".ipynb_checkpoints"]);

export interface WorkspaceFile {
  /** From the workspace, with `/` between folders. */
  name: string;
  size: number;
}

export interface FileList {
  files: WorkspaceFile[];
  /** If not, a search reaches the rest. */
  isComplete: boolean;
}

/** The regular files in a session's folder. Links, which cells can make, lead nowhere outside it. */
export class Workspace {
  readonly path: string;
  /** A change that is made while a cell runs would be taken for that cell's work. */
  readonly #betweenCells: (work: () => Promise<void>) => Promise<void>;
  /** So that a large cited file is not read again after every cell. */
  readonly #versions = new Map<string, { stamp: string; versionId: string }>();

  constructor(path: string, betweenCells: (work: () => Promise<void>) => Promise<void>) {
    this.#betweenCells = betweenCells;
    this.path = path;
  }

  /** The shallowest files whose paths hold `search`. Only a search enters the folders of tools. */
  async list(search = ""): Promise<FileList> {
    const fold = (text: string): string => text.normalize().toLowerCase();
    const wanted = fold(search);
    const [names, folders] = [[] as string[], [""]];
    let [seen, isComplete] = [0, true];
    for (const folder of folders) {
      if (names.length > MAX_LISTED_FILES || seen > MAX_SEARCHED_ENTRIES) {
        isComplete = false;
        break;
      }
      // A running cell may remove a folder at any moment.
      const entries = await readdir(join(this.path, folder), { withFileTypes: true }).catch(
        () => [],
      );
      seen += entries.length;
      const isTools =
        TOOL_FOLDERS.has(posix.basename(folder)) ||
        entries.some(({ name }) => ENVIRONMENT_MARKERS.has(name));
      if (isTools && folder && !search) {
        isComplete = false;
        continue;
      }
      for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const name = posix.join(folder, entry.name);
        if (entry.isDirectory()) folders.push(name);
        else if (entry.isFile() && fold(name).includes(wanted)) names.push(name);
      }
    }
    const files = names.slice(0, MAX_LISTED_FILES).map(async (name) => {
      const stats = await lstat(join(this.path, name)).catch(() => undefined);
      return stats ? [{ name, size: stats.size }] : [];
    });
    isComplete &&= names.length <= MAX_LISTED_FILES;
    return { files: (await Promise.all(files)).flat(), isComplete };
  }

  /** Makes the folders that the name holds. */
  save(name: string, bytes: Uint8Array, { replace = false } = {}): Promise<void> {
    return this.#betweenCells(async () => writeWhole(await this.#makeRoom(name, replace), bytes));
  }

  move(name: string, to: string): Promise<void> {
    return this.#betweenCells(async () => {
      const from = await this.#locate(name);
      if (name !== to) await rename(from, await this.#makeRoom(to, false));
    });
  }

  remove(name: string): Promise<void> {
    return this.#betweenCells(async () => rm(await this.#locate(name)));
  }

  async version(name: string): Promise<string> {
    const file = await openInside(this.path, name);
    try {
      const { ino, size, ctimeNs } = await file.stat({ bigint: true });
      const stamp = `${ino} ${size} ${ctimeNs}`;
      const known = this.#versions.get(name);
      if (known?.stamp === stamp) return known.versionId;
      const hash = createHash("sha256");
      await pipeline(file.createReadStream({ autoClose: false }), hash);
      const versionId = `sha256:${hash.digest("hex")}`;
      // Timestamps are coarse, so a file written just now could change again under the same one.
      if (Date.now() - Number(ctimeNs) / 1e6 > 2000) this.#versions.set(name, { stamp, versionId });
      return versionId;
    } finally {
      await file.close();
    }
  }

  async #locate(name: string): Promise<string> {
    const path = join(this.path, name);
    await (await openInside(this.path, name)).close();
    // A link out of the workspace may lead back into it.
    if (`${await realpath(dirname(path))}${sep}`.startsWith((await realpath(this.path)) + sep))
      return path;
    throw new DemoError("not_found", `there is no file "${name}"`);
  }

  /** The path for a new file, once its folders exist. */
  async #makeRoom(name: string, mayReplace: boolean): Promise<string> {
    // macOS sends accents decomposed, and code that is typed names them composed.
    const parts = name.normalize().split("/");
    const isBad = (part: string): boolean =>
      /^\.*$|[\\:\p{Cc}]/u.test(part) || Buffer.byteLength(part) > MAX_NAME_BYTES;
    if (parts.some(isBad)) {
      const rule = `1 to ${MAX_NAME_BYTES} bytes between slashes, with no backslash, colon or control character`;
      throw new DemoError("invalid_name", `a file name must have ${rule}`);
    }
    for (let length = 1; length <= parts.length; length++) {
      const [shown, isLast] = [parts.slice(0, length).join("/"), length === parts.length];
      const existing = await lstat(join(this.path, shown)).catch(() => undefined);
      if (existing && !(isLast ? existing.isFile() : existing.isDirectory())) {
        const kind = isLast ? "folder" : "file";
        throw new DemoError("invalid_name", `"${shown}" is a ${kind} or a link in the workspace`);
      }
      if (existing && isLast && !mayReplace)
        throw new DemoError("file_exists", `the workspace already has "${shown}"`);
    }
    const path = join(this.path, ...parts);
    await mkdir(dirname(path), { recursive: true });
    return path;
  }
}

/** Takes any name that a cell can give a file, not only those allowed for uploads. */
export async function openInside(folder: string, name: string): Promise<FileHandle> {
  const path = join(folder, name);
  const isInside = async (target: string): Promise<boolean> =>
    (await realpath(target)).startsWith((await realpath(folder)) + sep);
  let file: FileHandle | undefined;
  try {
    // Not blocking, or a named pipe would wait for a writer.
    if (await isInside(path)) file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    // A running cell can swap a folder for a link, so Linux is asked what was really opened.
    const opened = process.platform === "linux" ? `/proc/self/fd/${file?.fd}` : path;
    if (file && (await file.stat()).isFile() && (await isInside(opened))) return file;
  } catch {}
  await file?.close();
  throw new DemoError("not_found", `there is no file "${name}"`);
}
