// A document is a file that a reader turns into text, such as a notebook.
import { posix } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { messageOf } from "../errors.ts";
import { ToolError } from "./errors.ts";
import { utf16Of } from "./lines.ts";
import { readNotebook } from "./notebook.ts";
import type { Located } from "./root.ts";
import { maskLines } from "./shown-text.ts";
import type { FileReader, ToolContext } from "./tool.ts";

const MAX_DOCUMENT_MIB = 128;
const MAX_BYTES = MAX_DOCUMENT_MIB * 2 ** 20;

/** Formats whose text is compressed, so that a search of their bytes proves nothing. */
const PACKED =
  /\.(?:7z|arrow|avro|bz2|doc[mx]?|epub|feather|gz|h5|hdf5|jar|joblib|lz4|mat|nc|npz|od[pst]|orc|parquet|pdf|pptx?|qs|rar|rda|rdata|rds|tgz|whl|xls[bmx]?|xz|zip|z?sav|zst)$/i;

const readGzip: FileReader = async (bytes, { path }) => {
  const inner = await promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES });
  const encoding = utf16Of(inner);
  if (!encoding && inner.includes(0)) throw new Error(`${path} holds binary data`);
  return new TextDecoder(encoding).decode(inner);
};

const readWorkbook: FileReader = async (bytes, { signal }) =>
  (await import("./workbook.ts")).workbookText(bytes, MAX_BYTES, signal);

export const BUILT_IN_READERS: Record<string, FileReader> = {
  ipynb: readNotebook,
  gz: readGzip,
  xlsx: readWorkbook,
  xlsm: readWorkbook,
};

export const isPacked = (path: string): boolean => PACKED.test(path);

export function readerOf(path: string, { readers }: ToolContext): FileReader | undefined {
  return readers.get(posix.extname(path).toLowerCase());
}

export async function documentText(
  file: Located,
  reader: FileReader,
  { root, signal, masker }: ToolContext,
): Promise<string> {
  const { handle, stats } = await root.open(file, "file");
  try {
    if (stats.size > MAX_BYTES) throw new Error(`over ${MAX_DOCUMENT_MIB} MiB`);
    const text = await reader(await handle.readFile({ signal }), { path: file.relative, signal });
    if (typeof text !== "string") throw new Error("its reader gave no text");
    return maskLines(text.includes("\n") ? text : text.replaceAll("\r", "\n"), masker);
  } catch (error) {
    const cause = messageOf(error).slice(0, 200);
    throw new ToolError(`That file could not be converted (${cause}). Read it with raw set.`);
  } finally {
    await handle.close();
  }
}
