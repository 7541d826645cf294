import { ChunkWriter, type Pieces } from "../bytes.ts";
import { joinStreams } from "../history/jupyter.ts";
import type { RenderContext } from "../render/markup.ts";
import { type LoadedCell, loadCell } from "./cells.ts";
import { type Document, isCode, languageOf, statusOf, wasStopped } from "./document.ts";
import { codeSpan, fence, plainText } from "./fences.ts";
import { outputBlocks, proseBlock } from "./markdown-blocks.ts";
import { noteImages } from "./note-images.ts";
import { cleanCode } from "./text.ts";

const MAX_LISTED_INPUTS = 200;

/** One report of every cell. Code and printed text appear only inside code spans and fences. */
export async function* writeMarkdown(document: Document): Pieces {
  const { warnings } = document;
  const out = new ChunkWriter();
  const span = (text: string): string => codeSpan(warnings.wellFormed(text));

  out.write(`# Session ${span(document.sessionId)}

- branch: ${span(document.branchId)}
- cells: ${document.cells.length}
- exported by: ${document.producer.name}
- read-only: editing this file changes no history
`);
  const inputs = inputLines(document, span);
  if (inputs.length > 0) out.write(`\n## Inputs\n\n${inputs.join("\n")}\n`);

  let number = 0;
  for (const numbered of document.cells) {
    const loaded = await loadCell(numbered, document);
    const { cell, code, warning } = loaded;
    const context = { onOmit: (what: string) => warnings.add("content_not_shown", cell, what) };
    const blocks: string[] = [];
    if (isCode(cell)) blocks.push(...codeBlocks(loaded, ++number, context));
    else if (cell.cellType === "raw" && code.trim()) blocks.push(fence("text", cleanCode(code)));
    else if (code.trim()) {
      blocks.push(proseBlock(code, { ...context, findImage: await noteImages(loaded, document) }));
    }
    if (wasStopped(cell)) blocks.push(`Status: ${statusOf(cell)}`);
    if (warning) blocks.push(`> **Warning:** ${plainText(warning)}`);
    if (blocks.length > 0) out.write(warnings.wellFormed(`\n${blocks.join("\n\n")}\n`, cell));
    if (out.hasChunks) yield* out.take();
  }
  yield* out.end();
}

function inputLines({ inputs, masks }: Document, span: (text: string) => string): string[] {
  const lines = masks
    .within(inputs, (mask) => mask(inputs.slice(0, MAX_LISTED_INPUTS)))
    .map(
      ({ name, versionId }) =>
        `- ${span(name)} — ${versionId ? `version ${span(versionId)}` : "unpinned"}`,
    );
  const omitted = inputs.length - lines.length;
  return omitted > 0 ? [...lines, `- (${omitted} further inputs omitted)`] : lines;
}

function codeBlocks(loaded: LoadedCell, number: number, context: RenderContext): string[] {
  const { cell, code, revision, prompt, outputs } = loaded;
  const language = /^[a-z0-9+#-]+$/.test(languageOf(cell)) ? languageOf(cell) : "text";
  const hasRun = prompt !== null || outputs.length > 0 || cell.jupyterOutputs?.length;
  return [
    `## Cell ${number} — ${language} (${hasRun ? `state revision ${revision}` : "not run"})`,
    fence(language, cleanCode(code)),
    ...joinStreams(outputs).flatMap((output) => outputBlocks(output, context)),
  ];
}
