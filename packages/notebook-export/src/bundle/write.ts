import { isHidden } from "@benchwork/defaults/paths";
import { bytesOf, type Chunks, Digest, type Piece, type Pieces, utf8 } from "../bytes.ts";
import { NotebookExportError, quote } from "../errors.ts";
import type { Document } from "../formats/document.ts";
import { jupyterJson, sortKeys } from "../formats/jupyter-json.ts";
import { writeNotebook } from "../formats/notebook.ts";
import { EntryNames } from "./entry-names.ts";
import { type BundleManifest, MANIFEST_NAME, MANIFEST_VERSION } from "./manifest.ts";
import { writeZip, type ZipInput } from "./zip-writer.ts";

const PACKAGES_NAME = "packages.json";
const MAX_INPUTS = 10_000;

export function writeBundle(document: Document, stem: string): Chunks {
  return writeZip(entries(document, stem));
}

/** The next entry is asked for when the last is written, so one input is in memory at a time. */
async function* entries(document: Document, stem: string): AsyncGenerator<ZipInput> {
  const { loadInput, warnings, masks } = document;
  const names = new EntryNames();
  const manifest: BundleManifest = {
    version: MANIFEST_VERSION,
    session_id: document.sessionId,
    branch_id: document.branchId,
    files: [],
  };
  const json = (value: unknown): Uint8Array[] => [
    utf8(`${jupyterJson(sortKeys(value), 0, () => warnings.repaired())}\n`),
  ];
  const listed = (name: string, pieces: Pieces | Piece[]): ZipInput => {
    async function* content(): Chunks {
      const digest = new Digest();
      for await (const piece of pieces) {
        const chunk = bytesOf(piece);
        digest.add(chunk);
        yield chunk;
      }
      manifest.files.push({ name, sha256: digest.sha256(), size: digest.size });
    }
    names.claim(name);
    return { name, content: content() };
  };

  const inputs = loadInput ? document.inputs : [];
  if (inputs.length > MAX_INPUTS) {
    const message = `the branch cites ${inputs.length} inputs; a bundle holds ${MAX_INPUTS}`;
    throw new NotebookExportError("too_large", message);
  }
  names.claim(MANIFEST_NAME);
  for (const language of ["python", "r"]) {
    yield listed(`${stem}.${language}.ipynb`, writeNotebook(document, language));
  }
  if (document.report) {
    const { writeHtml } = await import("../formats/html.ts");
    yield listed(`${stem}.html`, writeHtml(document));
  }
  if (document.packages) yield listed(PACKAGES_NAME, json(document.packages));

  if (loadInput) manifest.inputs = [];
  const shown = masks.within(inputs, (mask) => mask(inputs));
  for (const [at, input] of inputs.entries()) {
    const { name, versionId = null } = shown[at] ?? input;
    const isSecret = isHidden(input.name.replaceAll("\\", "/").replace(/\/(?:\.?\/)+/g, "/"));
    const bytes = isSecret ? undefined : await loadInput?.(input);
    if (bytes != null && !ArrayBuffer.isView(bytes)) {
      const message = `input ${quote(name)}: loadInput must give a Uint8Array or nothing`;
      throw new NotebookExportError("invalid_argument", message, { field: "loadInput" });
    }
    const path = bytes ? names.forInput(name) : null;
    manifest.inputs?.push({ name, version_id: versionId, path });
    if (!bytes || !path) {
      warnings.add(isSecret ? "input_hidden" : "input_unavailable", undefined, name);
      continue;
    }
    const { slices, isMasked } = masks.file(bytes);
    if (isMasked) warnings.add("input_masked", undefined, name);
    yield listed(path, slices);
  }
  yield { name: MANIFEST_NAME, content: json(manifest) };
}
