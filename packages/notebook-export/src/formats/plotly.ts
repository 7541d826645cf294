import { utf8 } from "../bytes.ts";
import { NotebookExportError, quote } from "../errors.ts";
import { type JupyterOutput, type MimeBundle, textOf } from "../history/jupyter.ts";
import { omission, type RenderContext } from "../render/markup.ts";
import { isBlank, PLOTLY_TYPE } from "../render/output.ts";
import { sanitise } from "../render/sanitise.ts";
import { createSha256 } from "../sha256.ts";
import { jupyterOutputsOf } from "./cells.ts";
import { type Document, isCode } from "./document.ts";
import { sortKeys } from "./jupyter-json.ts";

interface PlotlyFigure {
  data?: unknown;
  layout?: unknown;
  config?: unknown;
  frames?: unknown;
}

const FIGURE_CLASS = 'class="plotly-graph-div"';

/** These traces fetch their base map from the web. */
const MAP_TRACE = /^(scatter(geo|map)|choropleth|densitymap)/;

// Cells cannot write a <script>, so whatever this finds was written by `plotlyHtml`.
const DRAW = `for (const source of document.querySelectorAll("script.nb-plotly")) {
  const target = source.previousElementSibling;
  const { data = [], layout = {}, frames, config } = JSON.parse(source.textContent);
  const fail = (error) => { target.textContent = "Not shown: a Plotly figure (" + error + ")."; };
  try {
    target.textContent = "";
    Plotly.newPlot(target, { data, layout, frames, config: { responsive: true, displaylogo: false, staticPlot: config?.staticPlot } }).catch(fail);
  } catch (error) { fail(error); }
}`;

export function plotlyFigure(output: JupyterOutput): PlotlyFigure | undefined {
  const figure = formsOf(output)[PLOTLY_TYPE];
  return typeof figure === "object" && figure !== null ? figure : scriptedFigure(htmlOf(output));
}

/** Plotly sends its library ahead of a notebook's first figure. A reader misses nothing by that. */
export function isPlotlyLoader(output: JupyterOutput): boolean {
  const html = htmlOf(output);
  return /^\s*<script[^<>]*>\s*window\.PlotlyConfig\b/.test(html) && !html.includes(FIGURE_CLASS);
}

function formsOf(output: JupyterOutput): MimeBundle {
  return output.output_type === "stream" || output.output_type === "error" ? {} : output.data;
}

function htmlOf(output: JupyterOutput): string {
  return textOf(formsOf(output)["text/html"]) ?? "";
}

/** In Colab a figure is saved only as a script. Its arguments are JSON, so nothing need be run. */
function scriptedFigure(html: string): PlotlyFigure | undefined {
  const [, script, another] = html.split(FIGURE_CLASS, 3);
  // HTML that shows more than the one figure is not Plotly's own, and is rendered like any other.
  if (!script || another !== undefined || !isBlank(sanitise(html, {}).html)) return undefined;
  const [data, layout, config] = callArguments(script, /Plotly\.newPlot\(\s*["'][\w-]+["'],/);
  const [frames] = callArguments(script, /Plotly\.addFrames\(\s*["'][\w-]+["'],/);
  return Array.isArray(data) ? { data, layout, config, frames } : undefined;
}

function callArguments(script: string, opening: RegExp): unknown[] {
  const call = opening.exec(script);
  if (!call) return [];
  const rest = script.slice(call.index + call[0].length);
  let isInString = false;
  for (const { 0: mark, index } of rest.matchAll(/\\.|[")]/g)) {
    if (mark === '"') isInString = !isInString;
    if (mark !== ")" || isInString) continue;
    try {
      return JSON.parse(`[${rest.slice(0, index)}]`);
    } catch {
      break;
    }
  }
  return [];
}

export function plotlyHtml(figure: PlotlyFigure, context: RenderContext): string {
  const json = JSON.stringify(sortKeys(figure)).replaceAll("<", "\\u003c");
  const traces: { type?: unknown }[] = Array.isArray(figure.data) ? figure.data : [];
  const isMap = traces.some((trace) => MAP_TRACE.test(String(trace?.type)));
  return (
    '<section><p class="nb-notice">This Plotly figure appears where script is allowed.</p></section>' +
    `<script type="application/json" class="nb-plotly">${json}</script>` +
    (isMap ? omission("a base map, which would have to be loaded from the web", context) : "")
  );
}

/** Scans the cells first, because the content security policy is written before any of them. */
async function hasFigure(document: Document): Promise<boolean> {
  for (const numbered of document.cells) {
    const outputs = await jupyterOutputsOf(numbered, document);
    if (isCode(numbered.cell) && outputs?.some(plotlyFigure)) return true;
  }
  return false;
}

/** The page's scripts and the policy that admits them alone, if there is a figure to draw. */
export async function loadPlotly(
  document: Document,
): Promise<{ scripts: string; policy: string } | undefined> {
  const { plotlyScript, outputs } = document;
  if (!plotlyScript || !outputs || !(await hasFigure(document))) return undefined;
  const source = await plotlyScript();
  if (typeof source !== "string") {
    const message = `plotlyScript must give the source of plotly.js; got ${quote(source)}`;
    throw new NotebookExportError("invalid_argument", message, { field: "plotlyScript" });
  }
  // The hash must be of the text as a browser reads it, which has no CR and cannot end the element.
  const library = source.replace(/\r\n?/g, "\n").replace(/<(?=\/script|!--)/gi, "\\x3C");
  const scripts = [library, DRAW];
  const hashes = scripts.map((script) => {
    const hash = createSha256();
    hash.update(utf8(script));
    return `'sha256-${btoa(String.fromCharCode(...hash.digest()))}'`;
  });
  return {
    scripts: scripts.map((script) => `<script>${script}</script>\n`).join(""),
    // Plotly's WebGL traces compile their drawing code at run time.
    policy: `; script-src ${hashes.join(" ")} 'unsafe-eval'`,
  };
}
