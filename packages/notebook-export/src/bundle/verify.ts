import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { concatBytes, Digest } from "../bytes.ts";
import { NotebookExportError, quote } from "../errors.ts";
import { type BundleManifest, MANIFEST_NAME, manifestSchema } from "./manifest.ts";
import { damaged, listEntries, readEntry, type ZipEntry } from "./zip-reader.ts";

const MAX_MANIFEST_BYTES = 32 * 2 ** 20;

export interface VerifyBundleOptions {
  /** The most that the entries may inflate to, together. Default: 2 GiB. */
  maxBytes?: number;
}

export interface BundleIssue {
  code: "missing" | "unlisted" | "repeated" | "altered";
  /** The entry's name. */
  name: string;
}

export interface BundleVerdict {
  ok: boolean;
  issues: BundleIssue[];
  /** Absent when the archive has none. */
  manifest?: BundleManifest;
}

/** Compares a bundle with its manifest. Throws if the ZIP itself is damaged or too large. */
export function verifyBundle(zip: Uint8Array, options: VerifyBundleOptions = {}): BundleVerdict {
  const { maxBytes = 2 ** 31 } = options;
  if (!ArrayBuffer.isView(zip)) {
    throw new NotebookExportError("invalid_argument", `expected a Uint8Array, got ${quote(zip)}`);
  }
  const entries = listEntries(zip);
  const total = entries.reduce((sum, entry) => sum + entry.size, 0);
  checkSize("the bundle", total, maxBytes);

  const manifestEntry = entries.find((entry) => entry.name === MANIFEST_NAME);
  if (!manifestEntry) return { ok: false, issues: [{ code: "missing", name: MANIFEST_NAME }] };
  const manifest = readManifest(manifestEntry);
  const listed = new Map(manifest.files.map((file) => [file.name, file]));
  if (listed.size < manifest.files.length) throw damaged(`${MANIFEST_NAME} lists a file twice`);

  const issues: BundleIssue[] = [];
  const seen = new Set<string>();
  for (const entry of entries) {
    const { name } = entry;
    const file = listed.get(name);
    if (seen.has(name)) issues.push({ code: "repeated", name });
    else if (file && !matches(entry, file)) issues.push({ code: "altered", name });
    else if (!file && entry !== manifestEntry) issues.push({ code: "unlisted", name });
    seen.add(name);
  }
  for (const name of listed.keys()) {
    if (!seen.has(name)) issues.push({ code: "missing", name });
  }
  return { ok: issues.length === 0, issues, manifest };
}

function matches(entry: ZipEntry, file: BundleManifest["files"][number]): boolean {
  if (entry.size !== file.size) return false;
  const digest = new Digest();
  readEntry(entry, (chunk) => digest.add(chunk));
  return digest.sha256() === file.sha256.toLowerCase();
}

function readManifest(entry: ZipEntry): BundleManifest {
  checkSize(MANIFEST_NAME, entry.size, MAX_MANIFEST_BYTES);
  const chunks: Uint8Array[] = [];
  readEntry(entry, (chunk) => chunks.push(chunk));
  try {
    return manifestSchema.parse(JSON.parse(new TextDecoder().decode(concatBytes(chunks))));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const reason = issue ? `field ${toDotPath(issue.path)}: ${issue.message}` : "not JSON";
    throw damaged(`${MANIFEST_NAME}, ${reason}`, error);
  }
}

function checkSize(subject: string, size: number, limit: number): void {
  if (size <= limit) return;
  const message = `${subject} would inflate to ${size} bytes; the limit is ${limit}`;
  throw new NotebookExportError("too_large", message);
}
