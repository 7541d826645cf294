import type { Cell } from "@benchwork/notebook-export";
import type { CellOutput } from "@benchwork/runtime-registry";
import type { CellOutcome, StoredCell, StoredFigure, StoredOutput } from "../store/records.ts";

const EXPORT_STATUS: Record<CellOutcome, Cell["status"]> = {
  ok: "ok",
  error: "error",
  crashed: "error",
  running: "interrupted",
  interrupted: "interrupted",
  timeout: "interrupted",
  cancelled: "interrupted",
};

export function separateFigures(
  revision: number,
  all: readonly CellOutput[],
): { outputs: StoredOutput[]; figures: Map<string, StoredFigure> } {
  const figures = new Map<string, StoredFigure>();
  const outputs = all.map((output): StoredOutput => {
    if (output.type !== "figure") return output;
    const { mimeType, data } = output;
    const name = `figure-${revision}-${figures.size + 1}.${mimeType === "image/png" ? "png" : "svg"}`;
    figures.set(name, { mimeType, data });
    return { type: "figure", name };
  });
  return { outputs, figures };
}

/** The cell as notebook-export takes it. A last expression's value counts as printed. */
export function toExportCell(cell: StoredCell): Cell {
  const text = { stdout: "", stderr: "", error: "" };
  const figures: string[] = [];
  for (const output of cell.outputs) {
    if (output.type === "stream") text[output.name] += output.text;
    else if (output.type === "result") text.stdout += `${output.text}\n`;
    else if (output.type === "figure") figures.push(output.name);
    else text.error += output.traceback.join("\n") || `${output.name}: ${output.message}`;
  }
  if (cell.truncated) text.stderr += `${text.stderr && "\n"}[Output cut at its limit]\n`;
  return {
    ...text,
    id: `cell-${cell.revision}`,
    branchId: cell.branchId,
    revision: cell.revision,
    language: cell.language,
    code: cell.code,
    status: EXPORT_STATUS[cell.outcome],
    origin: "user",
    kernelId: cell.kernelId,
    createdAt: Math.floor(cell.createdAt / 1000),
    figures,
  };
}
