import { type JupyterOutput, type MimeBundle, textOf } from "../history/jupyter.ts";
import { stripAnsi } from "../terminal.ts";
import { IMAGE_TYPES, imageAddress, type RenderContext } from "./markup.ts";
import { type Sanitised, sanitise } from "./sanitise.ts";
import { formulaHtml } from "./tex.ts";

export const PLOTLY_TYPE = "application/vnd.plotly.v1+json";

/** The one form of an output that is shown, and what a reader misses by it. */
export type Shown = { omitted: string[] } & (
  | { kind: "html"; content: Sanitised }
  | { kind: "markdown"; text: string }
  | { kind: "formula"; tex: string; mathml: string }
  | { kind: "image"; address: string; alt: string; width?: number; height?: number }
  | { kind: "json"; text: string }
  | { kind: "text"; text: string; role: "stdout" | "stderr" | "error" | "value" }
);

const NAMES = new Map([
  [PLOTLY_TYPE, "a Plotly figure, which needs plotly.js"],
  ["application/vnd.jupyter.widget-view+json", "a widget, which needs a running kernel"],
  ["application/javascript", "content that needs script"],
]);

/** Picks the richest form that needs no script, in Jupyter's order. */
export function chooseForm(output: JupyterOutput, context: RenderContext): Shown {
  if (output.output_type === "stream") {
    const role = output.name === "stderr" ? "stderr" : "stdout";
    return { kind: "text", role, text: textOf(output.text) ?? "", omitted: [] };
  }
  if (output.output_type === "error") {
    const { ename, evalue } = output;
    const traceback = output.traceback.join("\n");
    const isComplete =
      traceback && stripAnsi(traceback).includes(stripAnsi(evalue).split("\n")[0]?.trim() ?? "");
    const text = isComplete ? traceback : `${traceback && `${traceback}\n`}${ename}: ${evalue}`;
    return { kind: "text", role: "error", text, omitted: [] };
  }
  const { data } = output;
  const image = imageForm(data, output.metadata ?? {});
  const plain = textOf(data["text/plain"]) ?? "";
  const interactive = [...NAMES].filter(([type]) => type in data).map(([, name]) => name);

  const html = textOf(data["text/html"]);
  const content = html === undefined ? undefined : sanitise(html, context);
  if (content && !(content.omitted.length > 0 && (image || isBlank(content.html)))) {
    return { kind: "html", content, omitted: [...new Set([...interactive, ...content.omitted])] };
  }
  const markdown = textOf(data["text/markdown"]);
  if (markdown !== undefined) return { kind: "markdown", text: markdown, omitted: interactive };
  const latex = textOf(data["text/latex"]);
  const tex = latex?.trim().replace(/^(?:\$\$?|\\\[)([^$]*)(?:\$\$?|\\\])$/, "$1");
  const mathml = tex && /^\s*[$\\]/.test(latex ?? "") && formulaHtml(tex, true, context);
  if (mathml) return { kind: "formula", tex, mathml, omitted: interactive };
  if (image) return image;
  if (latex && !latex.includes("\\begin{tabular}") && /\$/.test(latex)) {
    return { kind: "markdown", text: latex, omitted: interactive };
  }
  if (interactive.length === 0 && data["application/json"] !== undefined) {
    return { kind: "json", text: JSON.stringify(data["application/json"], null, 2), omitted: [] };
  }
  const others = Object.keys(data)
    // Colab adds a note of the value's type to every result.
    .filter((type) => !/^text\/(plain|latex)$|colaboratory/.test(type))
    .map((type) => `output of type ${type}`);
  const omitted = [interactive, content?.omitted ?? [], others].find((list) => list.length > 0);
  return { kind: "text", role: "value", text: latex ?? plain, omitted: omitted ?? [] };
}

function imageForm(data: MimeBundle, metadata: Record<string, unknown>): Shown | undefined {
  for (const type of IMAGE_TYPES) {
    const address = imageAddress(data, [type]);
    if (!address) continue;
    const size = (metadata[type] ?? metadata) as Record<string, unknown>;
    const alt = textOf(data["text/plain"])?.slice(0, 200) || "figure";
    const [width, height] = [size.width, size.height].map((side) => Number(side) || undefined);
    return { kind: "image", address, alt, width, height, omitted: [] };
  }
  return undefined;
}

export function isBlank(html: string): boolean {
  return !/<(img|svg|math)\b/.test(html) && html.replace(/<[^>]*>/g, "").trim() === "";
}
