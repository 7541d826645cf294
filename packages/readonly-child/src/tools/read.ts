import * as z from "zod";
import { foldName } from "../utf8.ts";
import { documentText, readerOf } from "./documents.ts";
import { ToolError } from "./errors.ts";
import { chunksOf, scanLines, utf16Of } from "./lines.ts";
import type { Page } from "./page.ts";
import { limitParameter, pathParameter } from "./parameters.ts";
import { revisedText } from "./shown-text.ts";
import { defineTool } from "./tool.ts";

const MAX_LINES = 2000;
const MAX_LINE_CHARACTERS = 2000;
const BINARY_PROBE_BYTES = 8192;

const input = z.strictObject({
  path: pathParameter.describe("The file, relative to the working directory"),
  offset: z.int().min(1).optional().describe("The line to start at; the first is 1"),
  column: z.int().min(1).optional().describe("The byte of that line to start at"),
  limit: limitParameter("lines", MAX_LINES),
  raw: z.boolean().optional().describe("Show a binary file or a notebook as stored"),
});

async function fillPage(
  page: Page,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  paths: readonly string[],
  { offset = 1, column = 1, limit = MAX_LINES }: z.output<typeof input>,
): Promise<void> {
  let isUtf8 = true;
  const lineCount = await scanLines(chunks, {
    width: page.width(MAX_LINE_CHARACTERS),
    startOf: (number) => (number < offset ? undefined : number === offset ? column - 1 : 0),
    take(line) {
      const { number, text } = line;
      const hasRoom = page.length < Math.min(limit, MAX_LINES);
      const isAdded = hasRoom && page.add(`${number}\t${text}`, { paths, number });
      if (isAdded) isUtf8 &&= line.isUtf8;
      else page.note(`Lines ${offset} to ${number - 1}. Continue with offset=${number}.`);
      return isAdded;
    },
  });
  if (!isUtf8)
    page.note("This file is not UTF-8: \uFFFD stands for bytes that were not understood.");
  if (page.length > 0) return;
  if (lineCount > 0)
    throw new ToolError(`offset ${offset} is past the end; the last line is ${lineCount}.`);
  page.add("(empty file)");
}

export const read = defineTool(
  "Read a file as numbered lines, a page at a time. Notebooks, .xlsx workbooks and .gz files are shown as text.",
  input,
  async (given, context) => {
    const { root, page, signal } = context;
    const file = await root.locate(given.path);
    const typed = root.asTyped(given.path);
    const isAlias = typed !== "" && foldName(typed) !== foldName(file.relative);
    const paths = isAlias ? [file.relative, typed] : [file.relative];
    const reader = given.raw ? undefined : readerOf(file.relative, context);
    if (reader)
      return fillPage(page, [Buffer.from(await documentText(file, reader, context))], paths, given);

    const { handle, stats } = await root.open(file, "file");
    try {
      const probe = Buffer.alloc(Math.min(stats.size, BINARY_PROBE_BYTES));
      await handle.read(probe, 0, probe.length, 0);
      if (given.raw || utf16Of(probe) || !probe.includes(0)) {
        const revised = await revisedText(file, context);
        return await fillPage(page, revised ? [revised] : chunksOf(handle, signal), paths, given);
      }
      page.add(`(binary file, ${stats.size} bytes)`);
      page.note("It holds a NUL byte. If it is mostly text, read it with raw set.");
    } finally {
      await handle.close();
    }
  },
);
