import { createReadStream } from "node:fs";
import { mkdir, realpath, stat } from "node:fs/promises";
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isHidden } from "@benchwork/defaults/paths";
import { type Content, writeWhole } from "@benchwork/defaults/write-whole";
import { NotebookExportError } from "../errors.ts";
import { parseJson } from "../json.ts";
import type { Figure } from "../options.ts";

/** JSON has to fit in one JavaScript string. */
const MAX_JSON_BYTES = 500 * 2 ** 20;
export const MAX_FILE_BYTES = 2 ** 31;

const FIGURE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
  [".svg", "image/svg+xml"],
]);

export async function readInput(path: string, maxBytes: number): Promise<Buffer> {
  const checkSize = (size: number): void => {
    if (size <= maxBytes) return;
    throw new NotebookExportError("too_large", `${path} is over the limit of ${maxBytes} bytes`);
  };
  const stats = path === "-" ? undefined : await stat(path);
  if (stats?.isDirectory())
    throw new NotebookExportError("invalid_argument", `${path} is a folder, not a file`);
  checkSize(stats?.size ?? 0);
  const input = path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    size += chunk.length;
    checkSize(size);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readJson(path: string): Promise<unknown> {
  return parseJson(await readInput(path, MAX_JSON_BYTES), path);
}

/** Where `--out` points: a folder takes the export's own name. Never the input itself. */
export async function resolveOutput(out: string, filename: string, input: string): Promise<string> {
  const isFolder =
    out.endsWith("/") ||
    out.endsWith(sep) ||
    (await stat(out).catch(() => undefined))?.isDirectory();
  const path = isFolder ? join(out, filename) : out;
  const existing = await realpath(path).catch(() => undefined);
  if (existing && existing === (await realpath(input).catch(() => undefined))) {
    throw new NotebookExportError("invalid_argument", `${path} is the file being read`);
  }
  return path;
}

export async function writeOutput(
  path: string,
  content: Content,
  mayReplace: boolean,
): Promise<void> {
  const message = `${path} is there already, with other content; --force replaces it`;
  const keeps = (): Error => new NotebookExportError("file_exists", message);
  // Exiting, unlike dying of the signal, removes the half-written draft.
  process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, content, mayReplace ? {} : { keeps });
}

/** Names come from the history, so they reach only files inside `folder`, and no hidden one. */
export async function folderReader(
  folder: string,
): Promise<(name: string) => Promise<Buffer | undefined>> {
  const root = await realpath(folder);
  if (!(await stat(root)).isDirectory()) {
    throw new NotebookExportError("invalid_argument", `${folder} is not a folder`);
  }
  return async (name) => {
    const path = await realpath(resolve(root, name)).catch(() => undefined);
    if (!path) return undefined;
    const inside = relative(root, path);
    if (inside.split(sep)[0] === ".." || isAbsolute(inside)) return undefined;
    if (isHidden(inside.replaceAll(sep, "/"))) return undefined;
    return (await stat(path)).isFile() ? readInput(path, MAX_FILE_BYTES) : undefined;
  };
}

/** A `loadFigure` that reads image files from a folder, and follows no path or link out of it. */
export async function figuresIn(
  folder: string,
): Promise<(name: string) => Promise<Figure | undefined>> {
  const read = await folderReader(folder);
  return async (name) => {
    const mimeType = FIGURE_TYPES.get(extname(name).toLowerCase());
    const data = mimeType && (await read(name));
    return data ? { mimeType, data } : undefined;
  };
}
