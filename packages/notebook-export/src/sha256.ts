import { createHash } from "node:crypto";

// The build for other platforms swaps this file for sha256.portable.ts.

export interface Sha256 {
  update(bytes: Uint8Array): void;
  hex(): string;
}

export function createSha256(): Sha256 {
  const hash = createHash("sha256");
  return { update: (bytes) => hash.update(bytes), hex: () => hash.digest("hex") };
}
