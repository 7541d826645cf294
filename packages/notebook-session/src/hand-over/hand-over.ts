import { buffer } from "node:stream/consumers";
import type { ExportHistoryOptions } from "@benchwork/notebook-export";
import type { Registry, Session } from "@benchwork/runtime-registry";
import { hasFigure } from "../compare/outputs.ts";
import { exportRows, type Row, rowsOf } from "../documents/export.ts";
import { checkFolder, type FolderOptions, writeFolder } from "../documents/folder.ts";
import { NotebookError } from "../errors.ts";
import { type Cell, type CodeCell, isRepeatable } from "../record/entries.ts";
import { type History, staleCells } from "../record/history.ts";
import { PROOF, packInputs, proofText, zipBundle } from "./bundle.ts";
import { type CheckOptions, inTemporaryFolder } from "./check.ts";
import { annotate, type Claim, traceClaims } from "./claims.ts";
import { lastWriters } from "./distil.ts";
import { Originals } from "./inputs.ts";
import { packageLists } from "./packages.ts";
import { describeProof, EMPTY_PROOF, type Proof, withVerdict } from "./proof.ts";
import { type Attempt, type Case, prove } from "./prove.ts";

export interface HandOverOptions
  extends CheckOptions,
    FolderOptions,
    Pick<Case, "runtimes">,
    Pick<ExportHistoryOptions, "plotlyScript"> {
  /**
   * The results. Default: the last cell that worked, those that a note's numbers come from, those
   * that drew a figure, and the last to write each file.
   */
  cells?: number[];
}

export interface HandOver extends Proof {
  /** The files that were written. */
  paths: string[];
}

/** Tags a cell that is no result, and whose output a later check is not to compare. */
export const VARIES = "output-varies";
const NOTEBOOK = "notebook.ipynb";
const R_NOTEBOOK = "notebook.r.ipynb";
const REPORT = "report.html";
const BUNDLE = "bundle.zip";
const OUT_OF_ORDER =
  "It did not run after the cells that now stand above it. A replay renews its output.";
const TONES = { reproduced: "good", differs: "bad", "not-checked": "neutral" } as const;

const isFinding = ({ cellType, role }: Cell): boolean => cellType === "markdown" && !role;

async function resultsOf(
  history: History,
  ran: CodeCell[],
  named: number[] = [],
): Promise<Set<number>> {
  const absent = named.find((number) => !ran.some((cell) => cell.number === number));
  if (absent !== undefined)
    throw new NotebookError(
      "unknown_cell",
      `The branch shows no code cell ${absent} that ran to its end.`,
    );
  if (named.length > 0) return new Set(named);
  const { cells } = history.branch;
  const worked = ran.filter(({ status }) => status === "ok");
  const results = [...worked.slice(-1), ...lastWriters(ran).values()].map(({ number }) => number);
  for (const cell of worked) if (hasFigure(await history.outputs(cell))) results.push(cell.number);
  const claims = await traceClaims(history, cells, cells.filter(isFinding));
  return new Set([...results, ...claims.flatMap(({ cell }) => cell ?? [])]);
}

/** Changes neither the session nor its workspace, apart from `folder` if that is inside it. */
export async function handOver(
  history: History,
  { registry, runtimes }: { registry: Registry; runtimes: Session },
  folder: string,
  options: HandOverOptions = {},
): Promise<HandOver> {
  const { cells: shown, added } = history.branch;
  const ran = shown.filter(isRepeatable);
  const results = await resultsOf(history, ran, options.cells);
  if (results.size === 0)
    throw new NotebookError(
      "no_results",
      "No cell on this branch has worked, so there is nothing to hand over.",
    );
  await checkFolder(folder, [NOTEBOOK, REPORT, BUNDLE, PROOF], options);

  return inTemporaryFolder(async (temporary) => {
    const originals = new Originals(runtimes, added, temporary);
    const attempt = await prove(
      { history, registry, originals, cells: ran, results, runtimes: options.runtimes },
      options,
    );
    const keptCode = new Set<Cell>(attempt.cells);
    const kept = shown.filter(
      (cell) => keptCode.has(cell) || (cell.cellType !== "code" && cell.role !== "remark"),
    );
    const claims = await traceClaims(
      history,
      kept.filter(({ number }) => !attempt.varying.has(number)),
      kept.filter(isFinding),
    );
    const rows = rowsOf(kept).map((row) => asChecked(row, attempt));
    const { mask, plotlyScript } = options;

    const languages = (["python", "r"] as const).filter((each) =>
      attempt.cells.some(({ language }) => language === each),
    );
    const notebooks: [string, Uint8Array][] = [];
    let masked = 0;
    for (const format of languages) {
      const stream = await exportRows(history, history.branch, rows, { format, mask });
      notebooks.push([notebooks.length === 0 ? NOTEBOOK : R_NOTEBOOK, await buffer(stream)]);
      masked += stream.descriptor().masked;
    }
    const inputs = await packInputs(attempt.inputs, mask);
    const stale = new Set(staleCells(shown).map(({ number }) => number));
    const proof = withVerdict(
      {
        ...EMPTY_PROOF,
        cells: attempt.cells.map(({ number }) => number),
        dropped: shown
          .filter((cell) => cell.cellType === "code" && !keptCode.has(cell))
          .map(({ number }) => number),
        results: [...results].sort((a, b) => a - b),
        varying: [...attempt.varying.keys()],
        inputs: inputs.listed,
        files: attempt.files,
        claims: claims.map(({ text, cell }) => ({ text, cell })),
        notebooks: notebooks.map(([name]) => name),
        unpublished: attempt.environments.flatMap(({ packages }) =>
          packages.flatMap(([name, , local]) => (local ? name : [])),
        ),
        masked,
      },
      attempt.verdict,
      attempt.findings.map((finding) =>
        stale.has(finding.cell ?? 0) && attempt.verdict === "differs"
          ? { ...finding, cause: OUT_OF_ORDER }
          : finding,
      ),
    );

    const [verdict, ...details] = describeProof(proof);
    const summary = { verdict, details, tone: TONES[proof.verdict] };
    const report = { format: "html", foldCode: true, summary, mask, plotlyScript };
    const packed = [...notebooks, ...inputs.entries];
    const documents = {
      [NOTEBOOK]: notebooks[0]?.[1],
      [R_NOTEBOOK]: notebooks[1]?.[1],
      [REPORT]: await exportRows(history, history.branch, linked(rows, claims), report),
      [BUNDLE]: zipBundle(history, proof, packageLists(attempt.environments), packed),
      [PROOF]: proofText(proof),
    };
    return { ...proof, paths: await writeFolder(history, folder, documents, options) };
  });
}

/** The verdict takes the place of the warnings about single cells. */
function asChecked(row: Row, { varying }: Attempt): Row {
  const jupyterOutputs = varying.get(row.cell.number);
  return { ...row, warning: undefined, ...(jupyterOutputs && { jupyterOutputs, tags: [VARIES] }) };
}

function linked(rows: Row[], claims: Claim[]): Row[] {
  const ids = new Map(rows.map(({ cell, id }) => [cell.number, id]));
  const anchorOf = (cell: number): string => `cell-${encodeURIComponent(`${ids.get(cell)}`)}`;
  return rows.map((row) => {
    const own = isFinding(row.cell) ? claims.filter(({ note }) => note === row.cell.number) : [];
    return own.length > 0 ? { ...row, code: annotate(row.cell.code, own, anchorOf) } : row;
  });
}
