import { isBoundary } from "./utf8.ts";

export const DEFAULT_MODEL_VISIBLE_CAP = 51_200;

export interface CapResult {
  /** At most `cap` UTF-8 bytes, notice included. */
  shown: string;
  bytesTotal: number;
  /** The kept text alone, without the notice. */
  bytesShown: number;
  truncated: boolean;
}

/** Fits text into `cap` bytes, keeping its start or its end, and says how much was left out. */
export function capForModel(
  text: string,
  cap: number = DEFAULT_MODEL_VISIBLE_CAP,
  scratchPath: string | null = null,
  keep: "head" | "tail" = "head",
): CapResult {
  if (cap !== Number.POSITIVE_INFINITY && !(Number.isInteger(cap) && cap >= 0)) {
    throw new RangeError(`cap must be a whole number from 0 up, or Infinity; got ${cap}`);
  }
  const bytesTotal = Buffer.byteLength(text);
  if (bytesTotal <= cap) {
    return { shown: text.toWellFormed(), bytesTotal, bytesShown: bytesTotal, truncated: false };
  }

  // A UTF-16 unit is at least a byte, so this holds all that can be kept, and any pair that the
  // slice splits lies beyond it.
  const isHead = keep === "head";
  const bytes = Buffer.from(isHead ? text.slice(0, cap + 1) : text.slice(-(cap + 1)));
  const cutAt = (size: number): number => (isHead ? size : bytes.length - size);

  const noticeFor = (size: number, path: string | null): string => {
    const where = path ? ` Full output preserved at ${path.toWellFormed()}.` : "";
    const notice = `[Output truncated: ${bytesTotal - size} bytes omitted.${where}]`;
    return isHead ? `\n\n${notice}` : `${notice}\n\n`;
  };
  const path = [scratchPath, null].find((each) => Buffer.byteLength(noticeFor(0, each)) <= cap);
  const notice = (size: number): string => (path === undefined ? "" : noticeFor(size, path));

  // The notice states the bytes left out, so its length depends on the cut. A few tries settle both.
  let size = cap - Buffer.byteLength(notice(bytesTotal));
  while (size + Buffer.byteLength(notice(size)) > cap || !isBoundary(bytes, cutAt(size))) size--;

  const shown = isHead
    ? bytes.toString("utf8", 0, size) + notice(size)
    : notice(size) + bytes.toString("utf8", cutAt(size));
  return { shown, bytesTotal, bytesShown: size, truncated: true };
}
