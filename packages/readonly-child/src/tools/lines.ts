import { isUtf8 } from "node:buffer";
import type { FileHandle } from "node:fs/promises";
import { isBoundary } from "../utf8.ts";

const CHUNK_BYTES = 256 * 1024;
const PROBE_BYTES = 64 * 1024;
const RETURN = 0x0d;
const NEWLINE = 0x0a;
const UTF16_BY_BOM: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

export const utf16Of = (start: Buffer): string | undefined =>
  UTF16_BY_BOM[start.toString("hex", 0, 2)];

/** Whether lines end as on old Macs, and in Excel's "CSV (Macintosh)". A last LF does not count. */
export async function hasOnlyCr(handle: FileHandle): Promise<boolean> {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(PROBE_BYTES), 0, PROBE_BYTES, 0);
  const start = buffer.toString("latin1", 0, bytesRead);
  return /\r[^\n]/.test(start) && !/\n./s.test(start) && !utf16Of(buffer);
}

/** The file's text as UTF-8, without a BOM, and with LF for such a CR. Each chunk is overwritten by the next. */
export async function* chunksOf(handle: FileHandle, signal: AbortSignal): AsyncGenerator<Buffer> {
  const chunk = Buffer.alloc(CHUNK_BYTES);
  await handle.read(chunk, 0, 3, 0);
  const encoding = utf16Of(chunk);
  const decoder = encoding && new TextDecoder(encoding);
  const isCr = await hasOnlyCr(handle);
  for (let position = chunk.toString("hex", 0, 3) === "efbbbf" ? 3 : 0; ; ) {
    signal.throwIfAborted();
    const { bytesRead } = await handle.read(chunk, 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    const bytes = chunk.subarray(0, bytesRead);
    if (isCr) bytes.set(bytes.map((byte) => (byte === RETURN ? NEWLINE : byte)));
    yield decoder ? Buffer.from(decoder.decode(bytes, { stream: true })) : bytes;
  }
}

export interface Excerpt {
  number: number;
  /** With a mark at each end where the line goes on. */
  text: string;
  isUtf8: boolean;
}

export interface Scan {
  /** The most characters of a line to keep. */
  width: number;
  /** The byte of this line at which to start, from 0, or `undefined` to skip the line. */
  startOf(number: number): number | undefined;
  /** Returns whether to go on. */
  take(excerpt: Excerpt): boolean;
}

function toExcerpt(bytes: Buffer, number: number, start: number, width: number): Excerpt {
  const length = bytes.length - Number(bytes.at(-1) === RETURN);
  let from = 0;
  while (start > 0 && from < 3 && !isBoundary(bytes, from)) from++;
  let to = from;
  for (let count = 0; to < length && count < width; count++) {
    const last = to + 4;
    do to++;
    while (to < last && !isBoundary(bytes, to));
  }
  const kept = bytes.subarray(from, to);
  const rest =
    to < length ? `… [line cut; read on at offset=${number} column=${start + to + 1}]` : "";
  return { number, text: `${start > 0 ? "…" : ""}${kept}${rest}`, isUtf8: isUtf8(kept) };
}

/** Holds one excerpt at a time, however large the file or its lines. Gives the lines it passed. */
export async function scanLines(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  { width, startOf, take }: Scan,
): Promise<number> {
  // Four bytes a character, and some to show that the line goes on.
  const kept = Buffer.allocUnsafe(4 * width + 8);
  let [number, passed, keptLength] = [1, 0, 0];
  let start = startOf(number);
  const emit = (from: number): boolean =>
    take(toExcerpt(kept.subarray(0, keptLength), number, from, width));

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, at);
      const end = newline === -1 ? chunk.length : newline;
      if (start !== undefined) {
        const first = Math.min(end, at + Math.max(0, start - passed));
        keptLength += chunk.copy(kept, keptLength, first, end);
        if (newline !== -1 || keptLength === kept.length) {
          if (!emit(start)) return number;
          start = undefined;
        }
      }
      passed += end - at;
      if (newline === -1) break;
      [at, passed, keptLength] = [end + 1, 0, 0];
      start = startOf(++number);
    }
  }
  if (passed === 0) return number - 1;
  if (start !== undefined) emit(start);
  return number;
}
