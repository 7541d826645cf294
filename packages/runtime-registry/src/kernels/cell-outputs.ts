// `outputs` is a simpler view of Jupyter's outputs. Only a host's own kernel may give it alone.
import { stripVTControlCharacters } from "node:util";
import { notify } from "../callbacks.ts";
import type { JupyterOutput } from "../shapes/jupyter.ts";
import type { CellOutput, NotebookLanguage } from "../shapes/schemas.ts";
import type { CellOptions, JupyterCellResult, Kernel } from "./contract.ts";
import { isCutNotice } from "./output-budget.ts";

export function toCellOutput(
  output: JupyterOutput,
  language: NotebookLanguage,
): CellOutput | undefined {
  if (output.output_type === "stream")
    return { type: "stream", name: output.name, text: output.text };
  if (output.output_type === "error") {
    const name = language === "r" && output.ename === "ERROR" ? "Error" : output.ename;
    const traceback = stripVTControlCharacters(output.traceback.join("\n")).split("\n");
    return { type: "error", name, message: output.evalue, traceback };
  }
  if (isCutNotice(output)) return undefined;
  const forms = output.data as Record<string, string | undefined>;
  for (const mimeType of ["image/svg+xml", "image/png"] as const) {
    const data = forms[mimeType];
    if (data) return { type: "figure", mimeType, data };
  }
  const text = forms["text/plain"] ?? forms["text/markdown"] ?? forms["text/latex"];
  const html = forms["text/html"];
  // In this shape, R's visible values are printed text.
  if (language === "r" && text !== undefined)
    return { type: "stream", name: "stdout", text: `${text}\n` };
  if (text === undefined && html === undefined) return undefined;
  return { type: "result", text: text ?? "", ...(html && { html }) };
}

export function toCellOutputs(outputs: JupyterOutput[], language: NotebookLanguage): CellOutput[] {
  const converted: CellOutput[] = [];
  for (const output of outputs) {
    const [last, next] = [converted.at(-1), toCellOutput(output, language)];
    if (next?.type === "stream" && last?.type === "stream" && last.name === next.name)
      last.text += next.text;
    else if (next) converted.push(next);
  }
  return converted;
}

function toJupyterOutput(output: CellOutput, execution_count: number | null): JupyterOutput {
  switch (output.type) {
    case "stream":
      return { output_type: "stream", name: output.name, text: output.text };
    case "figure":
      return {
        output_type: "display_data",
        data: { [output.mimeType]: output.data },
        metadata: {},
      };
    case "error": {
      const { name: ename, message: evalue, traceback } = output;
      return { output_type: "error", ename, evalue, traceback };
    }
    case "result": {
      const data = { "text/plain": output.text, ...(output.html && { "text/html": output.html }) };
      return { output_type: "execute_result", execution_count, data, metadata: {} };
    }
  }
}

/** Runs a cell on any kernel. One that gives only `outputs` has Jupyter's derived from them. */
export async function executeWithJupyterOutputs(
  kernel: Kernel,
  code: string,
  options: CellOptions,
): Promise<JupyterCellResult> {
  const result = await kernel.execute(code, options);
  const jupyterOutputs =
    result.jupyterOutputs ??
    result.outputs.map((output) => toJupyterOutput(output, options.executionCount ?? null));
  if (!result.jupyterOutputs) notify(options.onJupyterOutputs, jupyterOutputs);
  return { ...result, ok: result.status === "ok", jupyterOutputs };
}
