import { createSha256 } from "./sha256.ts";

const CHUNK_BYTES = 256 * 1024;
const encoder = new TextEncoder();

export type Chunks = AsyncGenerator<Uint8Array, void>;

/** Collects many small writes into UTF-8 chunks, so that no document is ever one string. */
export class ChunkWriter {
  /** How much of the array that `reserve` returns is in use. */
  protected length = 0;
  /** The same array, for writing four bytes at a time. */
  protected words = new DataView(new ArrayBuffer(0));
  #bytes = new Uint8Array(0);
  #chunks: Uint8Array[] = [];

  get hasChunks(): boolean {
    return this.#chunks.length > 0;
  }

  write(text: string): void {
    const worstCase = 3 * text.length;
    if (worstCase > CHUNK_BYTES) {
      this.#finishChunk();
      this.#chunks.push(utf8(text));
    } else {
      const free = this.reserve(worstCase).subarray(this.length);
      this.length += encoder.encodeInto(text, free).written;
    }
  }

  /** Faster than `write` for a few characters. */
  ascii(text: string): void {
    const bytes = this.reserve(text.length);
    for (let at = 0; at < text.length; at++) bytes[this.length++] = text.charCodeAt(at);
  }

  take(): Uint8Array[] {
    return this.#chunks.splice(0);
  }

  end(): Uint8Array[] {
    this.#finishChunk();
    return this.take();
  }

  protected reserve(size: number): Uint8Array {
    if (this.length + size > this.#bytes.length) {
      this.#finishChunk();
      this.#continueIn(new Uint8Array(Math.max(size, CHUNK_BYTES)));
    }
    return this.#bytes;
  }

  #finishChunk(): void {
    if (this.length > 0) this.#chunks.push(this.#bytes.subarray(0, this.length));
    this.#continueIn(this.#bytes.subarray(this.length));
  }

  #continueIn(bytes: Uint8Array<ArrayBuffer>): void {
    this.#bytes = bytes;
    this.words = new DataView(bytes.buffer, bytes.byteOffset);
    this.length = 0;
  }
}

/** Measures and hashes bytes as they pass. */
export class Digest {
  size = 0;
  readonly #hash = createSha256();

  add(bytes: Uint8Array): this {
    this.size += bytes.length;
    this.#hash.update(bytes);
    return this;
  }

  sha256(): string {
    return this.#hash.hex();
  }
}

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
