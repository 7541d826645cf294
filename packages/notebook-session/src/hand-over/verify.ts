// Checks a bundle or a notebook that someone else made.
import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { Masker } from "@benchwork/defaults/mask";
import { ENVIRONMENT_MARKS, isGuarded, isHidden } from "@benchwork/defaults/paths";
import { type BundleManifest, importNotebook, verifyBundle } from "@benchwork/notebook-export";
import type { JupyterOutput, NotebookLanguage, Registry } from "@benchwork/runtime-registry";
import { unzipSync } from "fflate";
import { sha256OfFile, sizeInside } from "../compare/files.ts";
import { TASK_HEADING } from "../documents/export.ts";
import { NotebookError } from "../errors.ts";
import { hasTag, languageOf, wantsRunning } from "../live/notebook-file.ts";
import { PROOF } from "./bundle.ts";
import {
  type CheckedCell,
  type CheckOptions,
  check,
  inTemporaryFolder,
  type Plan,
} from "./check.ts";
import { trace } from "./claims.ts";
import { VARIES } from "./hand-over.ts";
import type { Inputs } from "./inputs.ts";
import { EMPTY_PROOF, type Proof, proofSchema, withVerdict } from "./proof.ts";

export interface VerifyOptions extends CheckOptions {
  registry: Registry;
  /** Gives the id of an enabled runtime to run that language's cells in. */
  runtimeFor(language: NotebookLanguage): Promise<string | undefined> | string | undefined;
}

/** Of a bundle, packed or not, and of the files beside a notebook. */
const MAX_BYTES = 2 ** 31 - 1;
const MAX_FILES = 100_000;

type Work = { proof: Proof; cells: CheckedCell[]; inputs: Inputs };

const isInside = (path: string): boolean =>
  !/^[a-z]:|[\\\0]/i.test(path) && path.split("/").every((part) => !["", ".", ".."].includes(part));

function assertInside(path: string): void {
  const message = `The bundle names ${JSON.stringify(path)}, which is not a path inside its folder.`;
  if (!isInside(path)) throw new NotebookError("unsafe_path", message);
}

/** A bundle's cells keep the numbers that they had in the session. Others count by their place. */
function cellsOf(notebook: Uint8Array, isNumbered: boolean): CheckedCell[] {
  const { cells } = importNotebook(notebook);
  const language = languageOf(cells);
  return cells.flatMap((cell, at) => {
    if (!wantsRunning(cell)) return [];
    const outputs = (cell.jupyterOutputs ?? []) as JupyterOutput[];
    const hasRun = cell.index != null || outputs.length > 0;
    return {
      number: (isNumbered && cell.index) || at + 1,
      language,
      code: cell.code ?? "",
      status: outputs.some(({ output_type }) => output_type === "error") ? "error" : "ok",
      isResult: hasRun && !hasTag(cell, VARIES),
      outputs: async () => outputs,
    };
  });
}

async function filesBeside(file: string): Promise<Inputs> {
  const [top, inputs, folders] = [dirname(file), new Map() as Inputs, [""]];
  let bytes = 0;
  for (const folder of folders) {
    const entries = await readdir(join(top, folder), { withFileTypes: true }).catch(() => []);
    if (folder && entries.some(({ name }) => ENVIRONMENT_MARKS.includes(name))) continue;
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      if (isGuarded(path)) continue;
      if (entry.isDirectory()) folders.push(path);
      if (!entry.isFile() || isHidden(path)) continue;
      bytes += (await stat(join(top, path))).size;
      if (inputs.set(path, join(top, path)).size > MAX_FILES || bytes > MAX_BYTES) {
        const message = `${top} holds over 2 GiB or ${MAX_FILES} files, too much to copy. Put the notebook and its inputs in a folder of their own.`;
        throw new NotebookError("too_large", message);
      }
    }
  }
  return inputs;
}

function readProof(bytes: Uint8Array): Proof {
  try {
    return proofSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (cause) {
    throw new NotebookError("invalid_bundle", `${PROOF} is damaged, or from a newer release.`, {
      cause,
    });
  }
}

/** A bundle that was exported, and not handed over, has no proof. Its inputs are the cited files. */
function proofOfExport(names: string[], manifest: BundleManifest | undefined): Proof {
  const cited = manifest?.inputs?.flatMap(({ path }) => path ?? []) ?? [];
  const notebooks = names.filter((name) => name.endsWith(".ipynb") && !cited.includes(name));
  const files = manifest?.files.filter(({ name }) => cited.includes(name)) ?? [];
  const inputs = files.map(({ name, sha256 }) => ({ path: name, sha256 }));
  return { ...EMPTY_PROOF, notebooks, inputs };
}

/** Gives a proof alone if the hashes already decide. */
async function unpack(file: string, zip: Uint8Array, folder: string): Promise<Work | Proof> {
  const { issues, manifest } = verifyBundle(zip, { maxBytes: MAX_BYTES });
  for (const { name } of [...issues, ...(manifest?.files ?? [])])
    assertInside(name.replace(/\/$/, ""));
  const changes = issues.filter(({ name }) => !name.endsWith("/"));
  if (changes.length > 0) {
    const findings = changes.map(({ name, code }) => ({
      reason: `The bundle is not as it was made: ${name} is ${code}.`,
    }));
    return withVerdict(EMPTY_PROOF, "differs", findings);
  }
  const entries = new Map(Object.entries(unzipSync(zip, { filter: ({ name }) => isInside(name) })));
  const stored = entries.get(PROOF);
  const proof = stored ? readProof(stored) : proofOfExport([...entries.keys()], manifest);

  const inputs: Inputs = new Map();
  for (const { path } of [...proof.inputs, ...proof.files]) assertInside(path);
  for (const [at, { path, sha256, withheld, storedAs = path }] of proof.inputs.entries()) {
    const copy = withheld ? join(dirname(file), path) : join(folder, `${at}`);
    if (withheld && (isHidden(path) || (await sizeInside(dirname(file), path)) === undefined))
      return withVerdict(proof, "not-checked", [
        { reason: `The bundle lacks ${path}. Put it beside the bundle.` },
      ]);
    if (!withheld) await writeFile(copy, entries.get(storedAs) ?? "");
    if ((await sha256OfFile(copy)) !== sha256)
      return withVerdict(proof, "differs", [
        { reason: `${path} is not the file that the cells read.` },
      ]);
    inputs.set(path, copy);
  }
  const notebooks = proof.notebooks.map((name) =>
    cellsOf(entries.get(name) ?? new Uint8Array(), true),
  );
  // Two notebooks may pass files to one another, so their cells run in the order of the session.
  const placeOf = ({ number }: CheckedCell): number =>
    stored ? proof.cells.indexOf(number) : number;
  const cells =
    notebooks.length > 1
      ? notebooks.flat().sort((a, b) => placeOf(a) - placeOf(b))
      : notebooks.flat();
  const claims = await claimsIn(entries.get(proof.notebooks[0] ?? ""), cells);
  const varying = cells.filter(({ isResult }) => !isResult).map(({ number }) => number);
  return { proof: { ...proof, claims, varying }, cells, inputs };
}

/** Traced anew, since the proof is only the sender's word. */
async function claimsIn(
  notebook: Uint8Array | undefined,
  cells: CheckedCell[],
): Promise<Proof["claims"]> {
  const all = notebook ? importNotebook(notebook).cells : [];
  const prose = all.flatMap(({ cellType, code }) => (cellType === "markdown" && code) || []);
  const tasks = prose.filter((code) => code.startsWith(TASK_HEADING));
  const notes = prose.filter((code) => !tasks.includes(code)).map((code) => ({ number: 0, code }));
  const sources = cells.filter(({ status, isResult }) => status === "ok" && isResult);
  return (await trace(sources, notes, tasks)).map(({ text, cell }) => ({ text, cell }));
}

/** Runs a bundle, or a notebook with its folder as the inputs, and changes nothing beside it. */
export async function verify(file: string, options: VerifyOptions): Promise<Proof> {
  if ((await stat(file)).size > MAX_BYTES)
    throw new NotebookError("too_large", `${file} is over the limit of 2 GiB.`);
  const bytes = await readFile(file);
  return inTemporaryFolder(async (folder) => {
    const isZip = bytes.toString("latin1", 0, 2) === "PK";
    const work = isZip
      ? await unpack(file, bytes, folder)
      : { proof: EMPTY_PROOF, cells: cellsOf(bytes, false), inputs: await filesBeside(file) };
    if ("verdict" in work) return work;
    const { cells, inputs } = work;
    const numbers = (some: CheckedCell[]): number[] => some.map(({ number }) => number);
    const proof = {
      ...work.proof,
      cells: numbers(cells),
      results: numbers(cells.filter(({ isResult }) => isResult)),
    };
    if (proof.results.length === 0)
      return withVerdict(proof, "not-checked", [{ reason: "It has no saved outputs to compare." }]);
    const runtimes: Plan["runtimes"] = {};
    for (const { language } of cells) runtimes[language] ??= await options.runtimeFor(language);
    const { registry, mask = true } = options;
    const plan = { registry, runtimes, cells, inputs, files: proof.files, stopsEarly: false };
    const wasMasked = isZip && Boolean(proof.masked);
    const { verdict, findings } = await check(plan, { ...options, mask: wasMasked });
    return withVerdict(proof, verdict, mask ? new Masker().value(findings) : findings);
  });
}
