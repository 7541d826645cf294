import { createSha256 } from "./sha256.ts";

const CHUNK_LENGTH = 32 * 1024;
const encoder = new TextEncoder();

export type Chunks = AsyncGenerator<Uint8Array, void>;

/** Turns many small strings into UTF-8 chunks, so that no document is ever one string. */
export class ChunkWriter {
  #text = "";
  #chunks: Uint8Array[] = [];

  get hasChunks(): boolean {
    return this.#chunks.length > 0;
  }

  write(text: string): void {
    this.#text += text;
    if (this.#text.length >= CHUNK_LENGTH) this.#encode();
  }

  take(): Uint8Array[] {
    return this.#chunks.splice(0);
  }

  end(): Uint8Array[] {
    if (this.#text) this.#encode();
    return this.take();
  }

  #encode(): void {
    this.#chunks.push(encoder.encode(this.#text));
    this.#text = "";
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
