import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { describeIssues } from "../errors.ts";

const EMBEDDED_DATA = /;base64,[A-Za-z0-9+/=]{100,}/g;

const text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]);
const outputSchema = z.object({
  text: text.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  traceback: z.array(z.string()).optional(),
});
const notebookSchema = z.object({
  cells: z.array(
    z.object({ cell_type: z.string(), source: text, outputs: z.array(outputSchema).default([]) }),
  ),
});

function outputText(output: z.output<typeof outputSchema>): string {
  const { data, ename, evalue, traceback } = output;
  if (!data) return output.text ?? (traceback?.join("\n") || `${ename}: ${evalue}`);
  const forms = ["text/markdown", "text/plain", "text/latex", "text/html"].filter((f) => f in data);
  // For HTML(...), a styled table and their kin, the plain form names only the class.
  const isPlaceholder = (form: string): boolean =>
    /^<(IPython\S* object|\S*Styler at \w+)>$/.test(String(data[form]));
  const shown = forms.find((form) => !isPlaceholder(form)) ?? forms[0];
  const others = Object.keys(data).filter((form) => form !== shown && form !== "text/plain");
  const body = shown ? [[data[shown]].flat().join("")] : [];
  return [...body, ...(others.length > 0 ? [`[not shown: ${others.join(", ")}]`] : [])].join("\n");
}

/** Python's `json`, and so Jupyter, writes a bare `NaN` or `Infinity`. No text is lost with them. */
function parseAsPython(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    let isInString = false;
    return JSON.parse(
      json.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
        if (token === '"') isInString = !isInString;
        return isInString || /^["\\]/.test(token) ? token : "null";
      }),
    );
  }
}

/** A Jupyter notebook as its cells and their text outputs. */
export function readNotebook(bytes: Uint8Array): string {
  const parsed = notebookSchema.safeParse(parseAsPython(new TextDecoder().decode(bytes)));
  if (!parsed.success) throw new Error(describeIssues(parsed.error));
  const blocks = parsed.data.cells.flatMap(({ cell_type, source, outputs }, at) => [
    `--- cell ${at + 1} (${cell_type})`,
    source,
    ...(outputs.length > 0 ? ["--- output", ...outputs.map(outputText)] : []),
  ]);
  const lines = blocks.map((block) => stripVTControlCharacters(block).replace(/\n$/, ""));
  return lines.join("\n").replace(EMBEDDED_DATA, ";base64,[not shown]");
}
