import { Inflate, ZipPassThrough } from "fflate";
import { NotebookExportError, quote } from "../errors.ts";

// fflate's own readers cannot verify. `unzipSync` silently cuts an entry to its declared size, and
// `Unzip` ends one wherever the compressed bytes happen to look like a header.

const END_OF_DIRECTORY = 0x06054b50;
const DIRECTORY_HEADER = 0x02014b50;
const LOCAL_HEADER = 0x04034b50;
const STORED = 0;
const DEFLATED = 8;
/** Deflate expands about 1,000 times at most, so one slice yields at most about 16 MiB. */
const SLICE_BYTES = 16 * 1024;

export interface ZipEntry {
  name: string;
  /** The size that the ZIP declares. `readEntry` refuses an entry of another size. */
  size: number;
  crc: number;
  method: number;
  compressed: Uint8Array;
}

export function damaged(reason: string, cause?: unknown): NotebookExportError {
  return new NotebookExportError("invalid_bundle", `not a readable bundle: ${reason}`, { cause });
}

/** Lists the central directory, inflating nothing. */
export function listEntries(zip: Uint8Array): ZipEntry[] {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const expectHeader = (at: number, signature: number, length: number): void => {
    if (at + length > zip.length || u32(at) !== signature) throw damaged(`no header at byte ${at}`);
  };
  const text = (at: number, length: number): string =>
    new TextDecoder().decode(zip.subarray(at, at + length));

  let end = zip.length - 22;
  const earliestEnd = Math.max(0, end - 0xffff);
  while (end >= earliestEnd && u32(end) !== END_OF_DIRECTORY) end--;
  if (end < earliestEnd) throw damaged("it is not a ZIP file, or its end is missing");

  const entries: ZipEntry[] = [];
  let at = u32(end + 16);
  while (entries.length < u16(end + 10)) {
    expectHeader(at, DIRECTORY_HEADER, 46);
    const name = text(at + 46, u16(at + 28));
    const local = u32(at + 42);
    expectHeader(local, LOCAL_HEADER, 30);
    if (text(local + 30, u16(local + 26)) !== name) throw damaged(`${quote(name)} has two names`);
    const start = local + 30 + u16(local + 26) + u16(local + 28);
    if (start + u32(at + 20) > u32(end + 16)) throw damaged(`${quote(name)} is cut short`);
    const compressed = zip.subarray(start, start + u32(at + 20));
    entries.push({ name, size: u32(at + 24), crc: u32(at + 16), method: u16(at + 10), compressed });
    at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32);
  }
  if (at !== end || entries.length !== u16(end + 8) || at - u32(end + 16) !== u32(end + 12)) {
    throw damaged("its directory has a different length than declared");
  }
  if (entries.reduce((sum, entry) => sum + entry.compressed.length, 0) > zip.length) {
    throw damaged("its entries overlap");
  }
  return entries;
}

/** Inflates an entry piece by piece, and stops as soon as it outgrows its declared size. */
export function readEntry(entry: ZipEntry, consume: (chunk: Uint8Array) => void): void {
  const { compressed, method } = entry;
  const name = quote(entry.name);
  if (method !== STORED && method !== DEFLATED) throw damaged(`${name} is not deflated or stored`);

  // This is the only way that fflate offers its CRC-32.
  const checksum = new ZipPassThrough(entry.name);
  checksum.ondata = () => {};
  const accept = (chunk: Uint8Array, final = false): void => {
    checksum.push(chunk, final);
    if (checksum.size > entry.size) throw damaged(`${name} is larger than it declares`);
    consume(chunk);
  };
  const decoder = method === DEFLATED ? new Inflate(accept) : { push: accept };
  try {
    let at = 0;
    do {
      const slice = compressed.subarray(at, at + SLICE_BYTES);
      at += SLICE_BYTES;
      decoder.push(slice, at >= compressed.length);
    } while (at < compressed.length);
  } catch (error) {
    throw error instanceof NotebookExportError ? error : damaged(`${name} does not inflate`, error);
  }
  if (checksum.size !== entry.size || checksum.crc >>> 0 !== entry.crc) {
    throw damaged(`${name} fails its checksum`);
  }
}
