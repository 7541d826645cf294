import * as z from "zod";
import { linesWithoutTerminators } from "./formats/text.ts";
import { jsonObject, multiline, textOf } from "./history/jupyter.ts";

// Format 3, which IPython wrote until 2015, upgraded as Jupyter upgrades it.

const outputSchema = z.looseObject({ output_type: z.string(), metadata: jsonObject.nullish() });
const cellSchema = z.looseObject({
  cell_type: z.string(),
  source: multiline.nullish(),
  input: multiline.nullish(),
  level: z.int().min(1).max(6).nullish(),
  metadata: jsonObject.nullish(),
  outputs: z.array(outputSchema).nullish(),
});
export const version3Schema = z.looseObject({
  metadata: jsonObject.nullish(),
  worksheets: z.array(z.object({ cells: z.array(cellSchema) })),
});

const MIME_TYPES = new Map(
  Object.entries({
    text: "text/plain",
    html: "text/html",
    svg: "image/svg+xml",
    png: "image/png",
    jpeg: "image/jpeg",
    latex: "text/latex",
    json: "application/json",
    javascript: "application/javascript",
    pdf: "application/pdf",
  }),
);

function byMimeType(forms: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(forms).map(([key, value]) => [MIME_TYPES.get(key) ?? key, value]),
  );
}

/** Some writers of format 3 left the line ends out of a list of lines. */
function joined(lines: unknown): string | undefined {
  const isBare = Array.isArray(lines) && !/[\r\n]$/.test(lines[0]);
  return isBare ? lines.join("\n") : textOf(lines);
}

function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function upgradeOutput(output: z.infer<typeof outputSchema>): object {
  const { output_type, metadata, prompt_number, stream, ...forms } = output;
  if (output_type === "pyerr") return { ...forms, output_type: "error" };
  if (output_type === "stream") {
    return { output_type, name: stream ?? "stdout", text: joined(forms.text) };
  }
  if (output_type !== "pyout" && output_type !== "display_data") return output;
  for (const [key, value] of Object.entries(forms)) forms[key] = joined(value) ?? value;
  if (typeof forms.json === "string") forms.json = parsedJson(forms.json);
  const display = { output_type, data: byMimeType(forms), metadata: byMimeType(metadata ?? {}) };
  if (output_type === "display_data") return display;
  return { ...display, output_type: "execute_result", execution_count: prompt_number ?? null };
}

function upgradeCell(cell: z.infer<typeof cellSchema>): object {
  const { input, level, language: _, prompt_number, collapsed, outputs, ...rest } = cell;
  const source = joined(input ?? cell.source) ?? "";
  if (cell.cell_type === "heading") {
    const heading = `${"#".repeat(level ?? 1)} ${linesWithoutTerminators(source).join(" ")}`;
    return { ...rest, cell_type: "markdown", source: heading };
  }
  if (cell.cell_type === "html") return { ...rest, cell_type: "markdown", source };
  if (cell.cell_type !== "code") return { ...rest, source };
  return {
    ...rest,
    source,
    metadata: { ...cell.metadata, ...(collapsed !== undefined && { collapsed }) },
    execution_count: prompt_number ?? null,
    outputs: (outputs ?? []).map(upgradeOutput),
  };
}

export function upgradeVersion3(notebook: z.infer<typeof version3Schema>): object {
  const { worksheets, metadata, ...rest } = notebook;
  const { name: _name, signature: _signature, ...kept } = metadata ?? {};
  const cells = worksheets.flatMap((sheet) => sheet.cells.map(upgradeCell));
  return { ...rest, nbformat: 4, nbformat_minor: 0, metadata: kept, cells };
}
