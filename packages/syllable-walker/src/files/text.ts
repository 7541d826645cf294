import { preview } from "../check.ts";
import { messageOf, SyllableWalkerError, type SyllableWalkerErrorCode } from "../errors.ts";

export function decodeText(bytes: Uint8Array, name: string, encoding = "utf-8"): string {
  const decoder = decoderFor(encoding);
  try {
    // Without `stream`, some Node releases read windows-1252 as Latin-1, and lose œ and š.
    const text = decoder.decode(bytes, { stream: decoder.encoding !== "utf-8" }) + decoder.decode();
    if (!text.includes("\0")) return text;
  } catch {
    // Reported below, with the likely cause.
  }
  throw new SyllableWalkerError(
    "invalid_text",
    bytes.includes(0)
      ? `${name} is a binary file, not ${encoding} text; if it is UTF-16, pass --encoding utf-16le`
      : `${name} is not ${encoding} text; name its encoding, as in --encoding windows-1252`,
  );
}

/** For lists and settings, to which `--encoding` does not apply. */
export function decodeUtf8(bytes: Uint8Array, name: string): string {
  try {
    return decodeText(bytes, name);
  } catch (cause) {
    throw new SyllableWalkerError("invalid_text", `${name} must be saved as UTF-8 text`, { cause });
  }
}

function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const message = `--encoding: expected a name such as windows-1252 or utf-16le (got ${preview(encoding)})`;
    throw new SyllableWalkerError("invalid_option", message, { cause });
  }
}

export function parseJson(text: string, name: string, code: SyllableWalkerErrorCode): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The parser quotes the text near the fault, line breaks included.
    const fault = messageOf(cause).replace(/\s+/g, " ");
    throw new SyllableWalkerError(code, `${name} is not JSON: ${fault}`, { cause });
  }
}

/** For the package's own files: undefined if the bytes are not JSON. */
export function tryParseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

export const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);

export const encodeJson = (value: unknown, indent?: number): Uint8Array =>
  encodeText(`${JSON.stringify(value, null, indent)}\n`);
