import { existsSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import yoctoSpinner from "yocto-spinner";
import { AtifExportError } from "../errors.ts";
import type { BuildResult } from "../import/finish.ts";
import type { ImportLogOptions } from "../import/import.ts";
import { parseOrThrow } from "../json/value.ts";
import { fileChunks, readChunks, writeOutput } from "../node/files.ts";
import type { Redactions } from "../redact/redact.ts";
import { readText, type TextSource } from "../text-source.ts";
import type { Warning } from "../warnings.ts";

export interface OutputFlags {
  out: string;
  pretty?: boolean;
  mask: boolean;
  redact?: boolean;
  json?: boolean;
}

const MAX_WARNINGS_SHOWN = 20;

export const openInput = (path: string): TextSource =>
  path === "-" ? process.stdin : readChunks(path);

export const isFolder = (path: string): boolean =>
  path !== "-" && existsSync(path) && statSync(path).isDirectory();

export async function readPrices(path: string | undefined): Promise<ImportLogOptions["prices"]> {
  if (path === undefined) return undefined;
  try {
    return parseOrThrow(await readText(readChunks(path)), JSON.parse) as ImportLogOptions["prices"];
  } catch (cause) {
    if (!(cause instanceof AtifExportError) || cause.code === "io") throw cause;
    throw new AtifExportError(cause.code, `${path}: ${cause.message}`, { cause });
  }
}

/** A document's own text must not be able to move the cursor or start a line of output. */
export const printable = (text: string): string =>
  text.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );

export function reportError(error: unknown, file?: string): void {
  const isSystemError = error instanceof Error && "syscall" in error;
  const code = error instanceof AtifExportError ? error.code : isSystemError ? "io" : "internal";
  const where = file === undefined || code === "io" ? "" : `${file}: `;
  const message = error instanceof Error ? error.message : String(error);
  console.error(printable(`atif-export: ${code}: ${where}${message}`));
  process.exitCode = 1;
}

export async function withProgress<T>(text: string, work: () => Promise<T>): Promise<T> {
  const spinner = process.stderr.isTTY
    ? yoctoSpinner({ text: printable(text) }).start()
    : undefined;
  try {
    return await work();
  } finally {
    spinner?.stop();
  }
}

export function reportWarnings(warnings: Warning[], json?: boolean): void {
  if (json) {
    for (const warning of warnings) console.error(JSON.stringify(warning));
    return;
  }
  for (const { code, message, recordId, line, file } of warnings.slice(0, MAX_WARNINGS_SHOWN)) {
    const where = [file, line && `line ${line}`, recordId && `record ${recordId}`].filter(Boolean);
    console.error(printable(["warning", code, ...where, message].join(": ")));
  }
  const hidden = warnings.length - MAX_WARNINGS_SHOWN;
  if (hidden > 0) console.error(`warning: and ${hidden} more; --json lists them all`);
}

export function reportMasks(masked: number, json?: boolean): void {
  if (masked === 0) return;
  console.error(
    json ? JSON.stringify({ masked }) : `masked: ${masked}; --no-mask keeps credentials`,
  );
}

export function reportRedactions(redactions: Redactions, json?: boolean): void {
  const counts = Object.entries(redactions).map(([name, count]) => `${count} ${name}`);
  console.error(
    json ? JSON.stringify({ redactions }) : `redacted: ${counts.join(", ") || "nothing"}`,
  );
}

export function writeTo(
  out: string,
  chunks: Iterable<string> | AsyncIterable<string>,
): Promise<void> {
  return out === "-" ? pipeline(chunks, process.stdout, { end: false }) : writeOutput(out, chunks);
}

export async function writeResult(
  { trajectory, warnings, masked, redactions }: BuildResult,
  { out, pretty, json }: OutputFlags,
): Promise<void> {
  const write = (): Promise<void> =>
    writeTo(out, fileChunks(trajectory, { indent: pretty ? 2 : 0 }));
  await (out === "-" ? write() : withProgress(`Writing ${out}`, write));
  reportWarnings(warnings, json);
  reportMasks(masked, json);
  if (redactions) reportRedactions(redactions, json);
}
