import { createHash } from "node:crypto";
import { dirname, join, relative, sep } from "node:path";
import type { SaveMedia } from "../import/context.ts";
import { makeFolder, writeOutput } from "../node/files.ts";

/** Collects a log's images and clips, to be written before the document that names them. */
export class MediaFolder {
  readonly #folder: string;
  readonly #documentPath: string;
  readonly #waiting = new Map<string, Uint8Array>();

  constructor(folder: string, documentPath: string) {
    this.#folder = folder;
    this.#documentPath = documentPath;
  }

  /** Names each file after its content, and gives its path relative to the document. */
  readonly add: SaveMedia = ({ bytes, mediaType }) => {
    const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 32);
    const path = join(this.#folder, `${hash}.${mediaType.split("/")[1]}`);
    this.#waiting.set(path, bytes);
    return relative(dirname(this.#documentPath), path).replaceAll(sep, "/");
  };

  async write(): Promise<void> {
    if (this.#waiting.size > 0) await makeFolder(this.#folder);
    for (const [path, bytes] of this.#waiting) await writeOutput(path, bytes);
    this.#waiting.clear();
  }
}
