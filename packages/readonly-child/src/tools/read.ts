import type { FileHandle } from "node:fs/promises";
import * as z from "zod";
import { cutLine } from "../utf8.ts";
import { Page } from "./page.ts";
import { limitParameter, pathParameter } from "./parameters.ts";
import { defineTool, ToolError } from "./tool.ts";

const MAX_LINES = 2000;
const MAX_LINE_CHARACTERS = 2000;
/** Enough for the kept characters, a BOM, and one more to show that the line goes on. */
const MAX_LINE_BYTES = 4 * (MAX_LINE_CHARACTERS + 2);
const CHUNK_BYTES = 256 * 1024;
const BINARY_PROBE_BYTES = 8192;
const NEWLINE = 0x0a;

export async function isBinary(handle: FileHandle): Promise<boolean> {
  const { buffer, bytesRead } = await handle.read(
    Buffer.alloc(BINARY_PROBE_BYTES),
    0,
    BINARY_PROBE_BYTES,
    0,
  );
  return buffer.subarray(0, bytesRead).includes(0);
}

/** Reads through two fixed buffers, so that neither a huge file nor a huge line is held in memory. */
async function readPage(
  handle: FileHandle,
  first: number,
  limit: number,
  signal: AbortSignal,
): Promise<string> {
  const page = new Page(limit);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const line = Buffer.allocUnsafe(MAX_LINE_BYTES);
  let lineLength = 0;
  let number = 1;
  let isInsideLine = false;
  const addLine = (): boolean => {
    let text = line.toString("utf8", 0, lineLength).replace(/\r$/, "");
    if (number === 1) text = text.replace(/^\uFEFF/, "");
    lineLength = 0;
    return page.add(`${number}\t${cutLine(text, MAX_LINE_CHARACTERS)}`);
  };
  const cutPage = (): string =>
    page.text(
      `Lines ${first} to ${first + page.length - 1}. Continue with offset=${first + page.length}.`,
    );

  for (let position = 0; ; ) {
    signal.throwIfAborted();
    const { bytesRead } = await handle.read(chunk, 0, CHUNK_BYTES, position);
    if (bytesRead === 0) break;
    position += bytesRead;
    const bytes = chunk.subarray(0, bytesRead);
    for (let start = 0; start < bytesRead; ) {
      if (page.hasAllLines) return cutPage();
      const end = bytes.indexOf(NEWLINE, start);
      isInsideLine = end === -1;
      if (number >= first)
        lineLength += bytes.copy(line, lineLength, start, isInsideLine ? bytesRead : end);
      if (isInsideLine) break;
      if (number >= first && !addLine()) return cutPage();
      number++;
      start = end + 1;
    }
  }
  if (isInsideLine && number >= first && !addLine()) return cutPage();
  if (page.length > 0) return page.text();
  const lineCount = isInsideLine ? number : number - 1;
  if (lineCount === 0) return "(empty file)";
  throw new ToolError(`offset ${first} is past the end; the last line is ${lineCount}.`);
}

export const read = defineTool(
  `Read a text file as numbered lines: at most ${MAX_LINES} lines or 50 KB at a time, each cut at ${MAX_LINE_CHARACTERS} characters.`,
  z.strictObject({
    path: pathParameter.describe("The file, relative to the working directory"),
    offset: z.int().min(1).optional().describe("The line to start at; the first is 1"),
    limit: limitParameter("lines", MAX_LINES),
  }),
  async ({ path, offset = 1, limit = MAX_LINES }, { root, signal }) => {
    const { handle, stats } = await root.open(await root.locate(path), "file");
    try {
      if (await isBinary(handle)) return `(binary file, ${stats.size} bytes)`;
      return await readPage(handle, offset, Math.min(limit, MAX_LINES), signal);
    } finally {
      await handle.close();
    }
  },
);
