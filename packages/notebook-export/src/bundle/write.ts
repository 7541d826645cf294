import { type Chunks, Digest } from "../bytes.ts";
import type { Document } from "../formats/document.ts";
import { JupyterJsonWriter } from "../formats/jupyter-json.ts";
import { type NotebookLanguage, writeNotebook } from "../formats/notebook.ts";
import { type BundleManifest, MANIFEST_NAME, MANIFEST_VERSION } from "./manifest.ts";
import { writeZip, type ZipInput } from "./zip-writer.ts";

export function writeBundle(document: Document, stem: string): Chunks {
  const files: BundleManifest["files"] = [];

  const notebook = (language: NotebookLanguage): ZipInput => {
    const name = `${stem}.${language}.ipynb`;
    return {
      name,
      async *content(): Chunks {
        const digest = new Digest();
        for await (const chunk of writeNotebook(document, language)) {
          digest.add(chunk);
          yield chunk;
        }
        files.push({ name, sha256: digest.sha256(), size: digest.size });
      },
    };
  };

  const manifest = (): Uint8Array[] => {
    const json: BundleManifest = {
      branch_id: document.branchId,
      files,
      session_id: document.sessionId,
      version: MANIFEST_VERSION,
    };
    const out = new JupyterJsonWriter();
    out.json(json, 0, (text) => document.warnings.wellFormed(text));
    out.write("\n");
    return out.end();
  };

  return writeZip([notebook("python"), notebook("r"), { name: MANIFEST_NAME, content: manifest }]);
}
