import { bytesToHex } from "@noble/hashes/utils.js";
import { createSha256 } from "./sha256.ts";

const CHUNK_BYTES = 256 * 1024;
const encoder = new TextEncoder();

export type Chunks = AsyncGenerator<Uint8Array, void>;

/** Bytes, or long ASCII text that the history holds anyway, to be encoded straight into its place. */
export type Piece = Uint8Array | string;
export type Pieces = AsyncGenerator<Piece, void>;

export const bytesOf = (piece: Piece): Uint8Array =>
  typeof piece === "string" ? utf8(piece) : piece;

/** Collects many small writes into UTF-8 chunks, so that no document is ever one string. */
export class ChunkWriter {
  #bytes = new Uint8Array(0);
  #length = 0;
  readonly #chunks: Piece[] = [];

  get hasChunks(): boolean {
    return this.#chunks.length > 0;
  }

  write(text: string): void {
    for (let rest = text; ; ) {
      const { read, written } = encoder.encodeInto(rest, this.#bytes.subarray(this.#length));
      this.#length += written;
      if (read === rest.length) return;
      rest = rest.slice(read);
      this.#finishChunk();
      this.#bytes = new Uint8Array(Math.max(CHUNK_BYTES, rest.length));
    }
  }

  writeAscii(text: string): void {
    this.#finishChunk();
    this.#chunks.push(text);
  }

  take(): Piece[] {
    return this.#chunks.splice(0);
  }

  end(): Piece[] {
    this.#finishChunk();
    return this.take();
  }

  #finishChunk(): void {
    if (this.#length > 0) this.#chunks.push(this.#bytes.subarray(0, this.#length));
    this.#bytes = this.#bytes.subarray(this.#length);
    this.#length = 0;
  }
}

/** Measures and hashes bytes as they pass. */
export class Digest {
  size = 0;
  readonly #hash = createSha256();

  add(bytes: Uint8Array): this {
    this.size += bytes.length;
    // Node hashes less than 2 GiB in one call.
    for (let at = 0; at < bytes.length; at += 2 ** 30)
      this.#hash.update(bytes.subarray(at, at + 2 ** 30));
    return this;
  }

  sha256(): string {
    return bytesToHex(this.#hash.digest());
  }
}

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function concatBytes(chunks: readonly Piece[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    if (typeof chunk === "string") encoder.encodeInto(chunk, bytes.subarray(offset));
    else bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
