import { Masker } from "@benchwork/defaults/mask";
import { strFromU8, strToU8 } from "fflate";
import { NotebookExportError } from "../errors.ts";
import {
  isJsonType,
  type JupyterOutput,
  joinStreams,
  type MimeBundle,
  textOf,
} from "../history/jupyter.ts";

/** Gives the value itself unless it holds a credential. */
export type Mask = <T>(value: T) => T;

const BASE64_TYPE = /^(?:image\/(?!svg)|audio\/|video\/|application\/pdf$)/;
/** Well inside the longest JavaScript string. */
const SLICE_BYTES = 64 * 2 ** 20;

/** Masks the credentials of one export, and counts them. */
export class Masks {
  readonly #masker: Masker | undefined;
  /** By what held them: a bundle writes a cell more than once, but its credentials count once. */
  readonly #counts = new Map<unknown, number>();

  constructor(isOn: boolean) {
    this.#masker = isOn ? new Masker() : undefined;
  }

  get count(): number {
    return [...this.#counts.values()].reduce((sum, count) => sum + count, 0);
  }

  within<T>(owner: unknown, work: (mask: Mask) => T): T {
    const before = this.#masker?.count ?? 0;
    const result = work(this.#mask);
    const count = (this.#masker?.count ?? 0) - before;
    if (count > 0) this.#counts.set(owner, count);
    return result;
  }

  /** For a second use of text that is counted where it is written. */
  uncounted<T>(value: T): T {
    return this.#mask(value);
  }

  readonly #mask: Mask = (value) => {
    try {
      return this.#masker && value ? this.#masker.value(value) : value;
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      throw new NotebookExportError("too_large", "JSON is nested too deeply", { cause });
    }
  };

  /** A text file in slices, masked byte for byte so that its encoding stays. Others are as given. */
  file(bytes: Uint8Array): { slices: Uint8Array[]; isMasked: boolean } {
    const owner = Symbol();
    const isText = this.#masker && !bytes.subarray(0, 8192).includes(0);
    const slices = this.within(owner, (mask) =>
      Array.from({ length: Math.ceil(bytes.length / SLICE_BYTES) }, (_, at) => {
        const slice = bytes.subarray(at * SLICE_BYTES, (at + 1) * SLICE_BYTES);
        const text = isText ? new TextDecoder().decode(slice) : "";
        const isClean = new Masker().text(text) === text;
        return isClean ? slice : strToU8(mask(strFromU8(slice, true)), true);
      }),
    );
    return { slices, isMasked: this.#counts.has(owner) };
  }
}

export function maskBundle(bundle: MimeBundle, mask: Mask): MimeBundle {
  let result = bundle;
  for (const [type, value] of Object.entries(bundle)) {
    if (BASE64_TYPE.test(type)) continue;
    const whole = isJsonType(type) ? value : (textOf(value) ?? value);
    const masked = mask(whole);
    if (masked !== whole) result = { ...result, [type]: masked };
  }
  return result;
}

function maskOutput(output: JupyterOutput, mask: Mask): JupyterOutput {
  if (output.output_type === "stream") {
    const text = mask(output.text);
    return text === output.text ? output : { ...output, text };
  }
  if (output.output_type === "error") {
    const whole = output.traceback.join("\n");
    const [text, evalue] = [mask(whole), mask(output.evalue)];
    if (text === whole && evalue === output.evalue) return output;
    return { ...output, evalue, traceback: text.split("\n") };
  }
  const [data, metadata] = [maskBundle(output.data, mask), mask(output.metadata)];
  const isSame = data === output.data && metadata === output.metadata;
  return isSame ? output : { ...output, data, metadata };
}

/** Text is joined first, since a private key spans lines and may be printed in several pieces. */
export function maskOutputs(
  outputs: readonly JupyterOutput[],
  mask: Mask,
): readonly JupyterOutput[] {
  const joined = joinStreams(outputs);
  const masked = joined.map((output) => maskOutput(output, mask));
  return masked.every((output, at) => output === joined[at]) ? outputs : masked;
}
