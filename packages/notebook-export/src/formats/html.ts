import { ChunkWriter, type Pieces } from "../bytes.ts";
import { joinStreams } from "../history/jupyter.ts";
import type { ReportSummary } from "../options.ts";
import { highlight } from "../render/code.ts";
import { ID_PREFIX } from "../render/css.ts";
import { escapeHtml, omission, type RenderContext } from "../render/markup.ts";
import { frame, markdownHtml, outputHtml } from "../render/page.ts";
import { formulasIn } from "../render/prose.ts";
import { outputStyles } from "../render/styles.ts";
import { newTexContext } from "../render/tex.ts";
import { type LoadedCell, loadCell } from "./cells.ts";
import { type Document, isCode, languageOf, statusOf, wasStopped } from "./document.ts";
import { noteImages } from "./note-images.ts";
import { isPlotlyLoader, loadPlotly, plotlyFigure, plotlyHtml } from "./plotly.ts";
import { cleanCode } from "./text.ts";

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:; media-src data:; base-uri 'none'; form-action 'none'";

const PAGE_STYLES = `
:root { color-scheme: light dark; }
body { margin: 0; background: light-dark(#fff, #0d1117); color: light-dark(#1f2328, #e6edf3); font: 16px system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; }
main > section { position: relative; margin: 0.5rem 0 0.5rem 4.5rem; }
main > section > .nb-prompt { position: absolute; top: 1.1rem; right: 100%; padding-right: 0.6rem; opacity: 0.65; font: 12px ui-monospace, monospace; text-align: right; white-space: pre; }
main > .nb-about { margin-top: 2.5rem; border-top: 1px solid #8884; opacity: 0.75; font-size: 0.8rem; }
@media (max-width: 40rem) { main > section { margin-left: 0; } main > section > .nb-prompt { position: static; white-space: normal; } }
main > section:target { border-radius: 2px; outline: 2px solid light-dark(#0b5fcc, #82b8ff); outline-offset: 3px; scroll-margin: 2rem; }
main > section > details > summary { padding: 0.2rem 0; opacity: 0.65; font-size: 0.8rem; cursor: pointer; }
main > section:has(> details) > .nb-prompt { top: 0.25rem; }
.nb-summary { --tone: #8b949e; margin-bottom: 1.5rem; padding: 0.9rem 1.2rem; border-left: 5px solid var(--tone); border-radius: 6px; background: color-mix(in srgb, var(--tone) 12%, transparent); overflow-wrap: anywhere; print-color-adjust: exact; }
.nb-summary.nb-good { --tone: #2da44e; }
.nb-summary.nb-bad { --tone: #e5534b; }
.nb-summary > strong { font-size: 1.15rem; }
.nb-summary > p { margin: 0.4rem 0 0; font-size: 0.9rem; white-space: pre-wrap; }
@page { margin: 15mm; }
@media print {
  :root { color-scheme: light; }
  body { font-size: 11pt; }
  main { max-width: none; padding: 0; }
  main > section { margin-left: 3.2rem; }
  main .nb-output { overflow: visible; contain: none; }
  main .nb-output pre { overflow: visible; white-space: pre-wrap; overflow-wrap: anywhere; }
  main .nb-output :is(th, td) { padding: 0.2em 0.4em; overflow-wrap: anywhere; }
  .nb-summary, img, tr, math { break-inside: avoid; }
  h1, h2, h3, h4, summary, main > section > details { break-after: avoid; }
}
`;

/** One page that holds everything it shows. Its only scripts are plotly.js and its caller. */
export async function* writeHtml(document: Document): Pieces {
  const { warnings } = document;
  const out = new ChunkWriter();
  const plotly = await loadPlotly(document);
  const title = escapeHtml(warnings.wellFormed(titleOf(document)));
  out.write(`<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}${plotly?.policy ?? ""}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${PAGE_STYLES}${outputStyles}</style>
</head>
<body>
<main>
`);
  const languages = new Set(
    document.cells.flatMap(({ cell }) => (isCode(cell) ? languageOf(cell) : [])),
  );
  const notes = document.cells.map(({ cell }) => (cell.cellType === "markdown" && cell.code) || "");
  const labelled = notes.filter((note) => note.includes("\\label"));
  const tex = newTexContext(document.masks.uncounted(labelled).flatMap(formulasIn));
  if (document.summary) out.write(warnings.wellFormed(summaryHtml(document.summary)));
  for (const numbered of document.cells) {
    const loaded = await loadCell(numbered, document);
    const { cell, code, revision, warning } = loaded;
    const onOmit = (what: string): void => warnings.add("content_not_shown", cell, what);
    const context = { tex, onOmit };
    let html: string;
    if (cell.cellType === "markdown") {
      html = markdownHtml(code, { ...context, findImage: await noteImages(loaded, document) });
    } else if (cell.cellType === "raw") html = frame(highlight(cleanCode(code), ""));
    else {
      html = prompt(loaded, document, languages.size > 1);
      html += codeCell(loaded, document, context, plotly !== undefined);
    }
    if (warning)
      html += frame(`<p class="alert alert-warning">Warning: ${escapeHtml(warning)}</p>`);
    const anchor = escapeHtml(`${ID_PREFIX}cell-${cell.id || revision}`);
    out.write(warnings.wellFormed(`<section id="${anchor}">${html}</section>\n`, cell));
    if (out.hasChunks) yield* out.take();
  }
  out.write(
    `<section class="nb-about">${warnings.wellFormed(about(document))}</section>\n</main>\n`,
  );
  out.write(`${plotly?.scripts ?? ""}</body>\n</html>\n`);
  yield* out.end();
}

function summaryHtml({ verdict, tone = "neutral", details = [] }: ReportSummary): string {
  const lines = details.map((line) => `<p>${escapeHtml(line)}</p>`).join("");
  return `<header class="nb-summary nb-${tone}"><strong>${escapeHtml(verdict)}</strong>${lines}</header>\n`;
}

function codeCell(
  { cell, code, outputs, isJupyter }: LoadedCell,
  document: Document,
  context: RenderContext,
  hasPlotly: boolean,
): string {
  const fold = (label: string, content: string): string =>
    document.foldCode ? `<details><summary>${label}</summary>${content}</details>` : content;
  let html = fold("Code", frame(highlight(cleanCode(code), languageOf(cell))));
  for (const output of joinStreams(outputs)) {
    if (hasPlotly && isPlotlyLoader(output)) continue;
    const figure = hasPlotly && plotlyFigure(output);
    const shown = figure ? frame(plotlyHtml(figure, context)) : outputHtml(output, context);
    html += output.output_type === "error" ? fold("This step ended in an error", shown) : shown;
  }
  if (document.outputs && !document.loadFigure && !isJupyter && cell.figures?.length) {
    html += frame(omission("figures that were given by name only", context));
  }
  return wasStopped(cell)
    ? html + frame(`<p class="nb-notice">Status: ${statusOf(cell)}</p>`)
    : html;
}

function prompt(loaded: LoadedCell, { outputs }: Document, namesLanguage: boolean): string {
  const language = namesLanguage ? `\n${escapeHtml(languageOf(loaded.cell))}` : "";
  return `<span class="nb-prompt">[${(outputs ? loaded.prompt : null) ?? " "}]${language}</span>`;
}

function titleOf({ jupyterMetadata: { title }, cells, sessionId, masks }: Document): string {
  if (typeof title === "string" && title) return title;
  const prose = cells.find(({ cell }) => cell.cellType === "markdown")?.cell.code;
  return /^# +(.+)/m.exec(masks.uncounted(prose ?? ""))?.[1] ?? sessionId;
}

function about({ sessionId, branchId, producer, inputs: cited, masks }: Document): string {
  const code = (text: string): string => `<code>${escapeHtml(text)}</code>`;
  const inputs = masks
    .within(cited, (mask) => mask(cited))
    .map(
      ({ name, versionId }) =>
        `<li>${code(name)}, ${versionId ? `version ${code(versionId)}` : "unpinned"}</li>`,
    );
  const list = inputs.length > 0 ? `<p>Inputs:</p><ul>${inputs.join("")}</ul>` : "";
  return frame(
    `${list}<p>Session ${code(sessionId)}, branch ${code(branchId)}. Exported by ${producer.name}.</p>`,
  );
}
