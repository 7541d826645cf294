export const MARKER = " …[truncated by export bound]";

export interface Bounded {
  text: string;
  /** The size before the cut. Absent when nothing was cut. */
  originalBytes?: number;
}

export function utf8Length(text: string): number {
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    // Each half of a surrogate pair stands for two of the pair's four bytes.
    if (unit >= 0x80) bytes += unit < 0x800 || (unit >= 0xd800 && unit <= 0xdfff) ? 1 : 2;
  }
  return bytes;
}

export const MARKER_BYTES = utf8Length(MARKER);

/** The text's size in bytes if that is over the limit. */
export function sizeOverLimit(text: string, limit: number): number | undefined {
  if (text.length * 3 <= limit) return undefined;
  const bytes = utf8Length(text);
  return bytes > limit ? bytes : undefined;
}

/** Cuts well-formed text to `limit` UTF-8 bytes, marker included. */
export function boundText(text: string, limit: number): Bounded {
  const originalBytes = sizeOverLimit(text, limit);
  if (originalBytes === undefined) return { text };
  const marker = limit >= MARKER_BYTES ? MARKER : "";
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit - utf8Length(marker)));
  return { text: text.slice(0, read) + marker, originalBytes };
}
