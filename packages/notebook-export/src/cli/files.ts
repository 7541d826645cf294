import { createReadStream } from "node:fs";
import { mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { NotebookExportError } from "../errors.ts";
import type { Figure } from "../options.ts";

/** JSON has to fit in one JavaScript string. */
const MAX_JSON_BYTES = 500 * 2 ** 20;

const FIGURE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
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
  const bytes = await readInput(path, MAX_JSON_BYTES);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    const reason =
      cause instanceof SyntaxError
        ? `is not JSON: ${cause.message.replace(/[\s\p{Cc}]+/gu, " ")}`
        : "is not saved as UTF-8";
    throw new NotebookExportError("invalid_json", `${path} ${reason}`, { cause });
  }
}

/** Where `--out` points: a folder takes the export's own name. Never the history itself. */
export async function resolveOutput(out: string, filename: string, input: string): Promise<string> {
  const isFolder =
    out.endsWith("/") ||
    out.endsWith(sep) ||
    (await stat(out).catch(() => undefined))?.isDirectory();
  const path = isFolder ? join(out, filename) : out;
  const existing = await realpath(path).catch(() => undefined);
  if (existing && existing === (await realpath(input).catch(() => undefined))) {
    throw new NotebookExportError("invalid_argument", `${path} is the history being exported`);
  }
  return path;
}

export async function writeWhole(path: string, bytes: Buffer): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  await mkdir(dirname(path), { recursive: true });
  // Renaming over a pipe or a device such as /dev/null would replace it.
  await (existing && !existing.isFile() ? writeFile : writeFileAtomic)(path, bytes);
}

/** Figure names come from the history, so they reach only image files inside `folder`. */
export async function figureLoader(
  folder: string,
): Promise<(name: string) => Promise<Figure | undefined>> {
  const root = await realpath(folder);
  if (!(await stat(root)).isDirectory()) {
    throw new NotebookExportError("invalid_argument", `--figures: ${folder} is not a folder`);
  }
  return async (name) => {
    const mimeType = FIGURE_TYPES.get(extname(name).toLowerCase());
    const path = await realpath(resolve(root, name)).catch(() => undefined);
    if (!mimeType || !path) return undefined;
    const inside = relative(root, path);
    if (inside.split(sep)[0] === ".." || isAbsolute(inside)) return undefined;
    return (await stat(path)).isFile() ? { mimeType, data: await readFile(path) } : undefined;
  };
}
