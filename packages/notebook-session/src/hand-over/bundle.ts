import { readFile, stat } from "node:fs/promises";
import { Masker } from "@benchwork/defaults/mask";
import type { BundleManifest } from "@benchwork/notebook-export";
import { zipSync } from "fflate";
import { sha256, sha256OfFile } from "../compare/files.ts";
import type { History } from "../record/history.ts";
import type { Inputs } from "./inputs.ts";
import { describeProof, type Proof } from "./proof.ts";

const MAX_INPUT_BYTES = 100 * 2 ** 20;
const MAX_ALL_INPUT_BYTES = 2 ** 30;
export const PROOF = "proof.json";
const OWN_NAME =
  /^(notebook(\.r)?\.ipynb|proof\.json|manifest\.json|README\.md|requirements\.txt|environment\.yml|install\.R)$/i;

export const proofText = (proof: Proof): string => `${JSON.stringify(proof, null, 2)}\n`;

/** Lists each input by its hash, and gives the bytes of those that may travel. */
export async function packInputs(
  inputs: Inputs,
  mask = true,
): Promise<{ listed: Proof["inputs"]; entries: [string, Uint8Array][] }> {
  const [listed, entries] = [[] as Proof["inputs"], [] as [string, Uint8Array][]];
  let room = MAX_ALL_INPUT_BYTES;
  for (const [path, file] of [...inputs].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { size } = await stat(file);
    if (size > Math.min(room, MAX_INPUT_BYTES)) {
      listed.push({ path, sha256: await sha256OfFile(file), withheld: "it is too large" });
      continue;
    }
    const bytes = await readFile(file);
    const masker = new Masker();
    if (mask && !bytes.subarray(0, 8000).includes(0)) masker.text(bytes.toString("latin1"));
    // Masked, it would no longer be the file that was checked.
    const withheld = masker.count > 0 ? "it holds a credential" : undefined;
    const storedAs = !withheld && OWN_NAME.test(path) ? `bundled-inputs/${path}` : undefined;
    listed.push({ path, sha256: sha256(bytes), withheld, storedAs });
    if (withheld) continue;
    entries.push([storedAs ?? path, bytes]);
    room -= size;
  }
  return { listed, entries };
}

function instructions(proof: Proof, lists: string[]): string {
  const installers: Record<string, string> = {
    "requirements.txt": "pip install -r requirements.txt",
    "install.R": "Rscript install.R",
    "environment.yml": "conda env create -f environment.yml",
  };
  const steps = [
    lists.length > 0 &&
      `Install the packages with one of: ${lists.map((name) => `\`${installers[name]}\``).join(", ")}.`,
    ...proof.inputs.map(({ path, withheld, storedAs }) =>
      withheld
        ? `Get \`${path}\` from the sender, and put it beside the bundle.`
        : storedAs && `For Jupyter, copy \`${storedAs}\` to \`${path}\`.`,
    ),
    "Run `benchwork verify bundle.zip --runtime PATH`, with the path of that Python or R. It compares every output with the saved one.",
    `Or unzip the bundle, open ${proof.notebooks.map((name) => `\`${name}\``).join(" and ")} in Jupyter, and run all cells${proof.notebooks.length > 1 ? " in the order of their numbers" : ""}.`,
  ];
  const list = steps.filter(Boolean).map((step) => `- ${step}\n`);
  return `# How to check this work\n\n${describeProof(proof)[0]} \`${PROOF}\` has the details.\n\n${list.join("")}`;
}

/** A ZIP with notebook-export's manifest, so that its `verify` checks the hashes too. */
export function zipBundle(
  { id, branch }: History,
  proof: Proof,
  lists: Record<string, string>,
  files: [string, Uint8Array][],
): Uint8Array {
  const texts = {
    ...lists,
    [PROOF]: proofText(proof),
    "README.md": instructions(proof, Object.keys(lists)),
  };
  const entries = [
    ...files,
    ...Object.entries(texts).map(([name, text]) => [name, Buffer.from(text)] as const),
  ];
  const manifest: BundleManifest = {
    version: 1,
    session_id: id,
    branch_id: branch.id,
    files: entries.map(([name, bytes]) => ({ name, size: bytes.length, sha256: sha256(bytes) })),
  };
  const all = [
    ...entries,
    ["manifest.json", Buffer.from(JSON.stringify(manifest, null, 1))] as const,
  ];
  return zipSync(Object.fromEntries(all), { level: 1 });
}
