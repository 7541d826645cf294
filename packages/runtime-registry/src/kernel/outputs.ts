import { notify } from "../callbacks.ts";
import type { CellOutput } from "../shapes/schemas.ts";

export interface KernelLimits {
  /** A larger cell is refused with `CELL_TOO_LARGE`. Default: 1 MiB. */
  maxCodeBytes: number;
  /** Text of one cell, streams and results together. Default: 2 MiB. */
  maxTextBytes: number;
  /** Default: 12 for a cell. */
  maxFigures: number;
  /** Default: 3.5 MiB for one figure. */
  maxFigureBytes: number;
  /** Default: 8 MiB for the figures of a cell. */
  maxTotalFigureBytes: number;
  /** How long an interrupted cell has to stop before its kernel is killed. Default: 2000. */
  interruptGraceMs: number;
  /** Default: 30 000. */
  startTimeoutMs: number;
}

const MIB = 1024 * 1024;

export const DEFAULT_LIMITS: KernelLimits = {
  maxCodeBytes: MIB,
  maxTextBytes: 2 * MIB,
  maxFigures: 12,
  maxFigureBytes: 3.5 * MIB,
  maxTotalFigureBytes: 8 * MIB,
  interruptGraceMs: 2000,
  startTimeoutMs: 30_000,
};

/** Collects one cell's output within the limits. An error is kept even after a flood. */
export class Outputs {
  readonly items: CellOutput[] = [];
  truncated = false;
  readonly #listener: ((output: CellOutput) => void) | undefined;
  #textBytesLeft: number;
  #figuresLeft: number;
  #figureBytesLeft: number;

  constructor(limits: KernelLimits, listener?: (output: CellOutput) => void) {
    this.#listener = listener;
    this.#textBytesLeft = limits.maxTextBytes;
    this.#figuresLeft = limits.maxFigures;
    this.#figureBytesLeft = limits.maxTotalFigureBytes;
  }

  add(output: CellOutput): void {
    const kept = this.#fit(output);
    if (kept !== output) this.truncated = true;
    if (!kept) return;
    const last = this.items.at(-1);
    if (kept.type === "stream" && last?.type === "stream" && last.name === kept.name)
      last.text += kept.text;
    else this.items.push({ ...kept });
    notify(this.#listener, kept);
  }

  #fit(output: CellOutput): CellOutput | undefined {
    if (output.type === "error") return output;
    if (output.type === "figure") {
      const bytes = Buffer.byteLength(
        output.data,
        output.mimeType === "image/png" ? "base64" : "utf8",
      );
      if (this.#figuresLeft === 0 || bytes > this.#figureBytesLeft) return undefined;
      this.#figuresLeft -= 1;
      this.#figureBytesLeft -= bytes;
      return output;
    }
    const room = this.#textBytesLeft;
    if (room <= 0) return undefined;
    const html = output.type === "result" ? (output.html ?? "") : "";
    // An empty result costs a byte, so that a loop of them also meets the limit.
    this.#textBytesLeft -= Math.max(1, Buffer.byteLength(output.text) + Buffer.byteLength(html));
    if (this.#textBytesLeft >= 0) return output;
    // A streaming decoder holds back a character that the cut would split.
    const text = new TextDecoder().decode(Buffer.from(output.text).subarray(0, room), {
      stream: true,
    });
    return output.type === "stream" ? { ...output, text } : { type: "result", text };
  }
}
