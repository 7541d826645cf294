import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import writeFileAtomic from "write-file-atomic";
import { DemoError } from "../errors.ts";

const MAX_LISTED_FILES = 500;
const MAX_NAME_BYTES = 200;

export interface WorkspaceFile {
  name: string;
  size: number;
}

/** The regular files at the top of a session's folder. Links, which cells can make, are left out. */
export class Workspace {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  async list(): Promise<WorkspaceFile[]> {
    const entries = await readdir(this.path, { withFileTypes: true });
    const names = entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
    const files = names
      .sort()
      .slice(0, MAX_LISTED_FILES)
      .map(async (name) => {
        const stats = await lstat(join(this.path, name)).catch(() => undefined);
        return stats ? [{ name, size: stats.size }] : [];
      });
    return (await Promise.all(files)).flat();
  }

  async save(name: string, bytes: Uint8Array, { replace = false } = {}): Promise<WorkspaceFile> {
    // macOS sends accents decomposed, and code that is typed names them composed.
    const composed = name.normalize();
    const path = this.#uploadPath(composed);
    const existing = await lstat(path).catch(() => undefined);
    if (existing && !existing.isFile()) {
      throw new DemoError("invalid_name", `"${composed}" is a folder or a link in the workspace`);
    }
    if (existing && !replace) {
      throw new DemoError("file_exists", `the workspace already has "${composed}"`);
    }
    await writeFileAtomic(path, Buffer.from(bytes));
    return { name: composed, size: bytes.length };
  }

  async version(name: string): Promise<string> {
    // Not the rule for uploads: a cell may give its files any name that the system allows.
    const path = join(this.path, name);
    if (name !== basename(name) || !(await lstat(path).catch(() => undefined))?.isFile()) {
      throw new DemoError("not_found", `the workspace has no file "${name}"`);
    }
    const hash = createHash("sha256");
    await pipeline(createReadStream(path), hash);
    return `sha256:${hash.digest("hex")}`;
  }

  #uploadPath(name: string): string {
    if (/^\.*$|[/\\:\p{Cc}]/u.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
      const rule = `1 to ${MAX_NAME_BYTES} bytes, with no slash, colon or control character`;
      throw new DemoError("invalid_name", `a file name must have ${rule}`);
    }
    return join(this.path, name);
  }
}
