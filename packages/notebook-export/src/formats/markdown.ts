import { type Chunks, ChunkWriter } from "../bytes.ts";
import { type Document, languageOf, type NumberedCell, statusOf } from "./document.ts";
import { cleanCode, cleanTerminalText } from "./text.ts";

const MAX_LISTED_INPUTS = 200;

/** One report of every cell. Recorded text appears only inside code spans and fences. */
export async function* writeMarkdown(document: Document): Chunks {
  const out = new ChunkWriter();
  const span = (text: string): string => codeSpan(document.warnings.wellFormed(text));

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
    out.write(`\n${cellBlocks(numbered, ++number, document).join("\n\n")}\n`);
    if (out.hasChunks) yield* out.take();
  }
  yield* out.end();
}

function inputLines({ messages }: Document, span: (text: string) => string): string[] {
  const seen = new Set<string>();
  const lines: string[] = [];
  for (const input of messages.flatMap((message) => message.inputs ?? [])) {
    if (typeof input?.name !== "string" || input.name === "") continue;
    const version = typeof input.versionId === "string" ? input.versionId : "";
    const key = version ? `version ${version}` : `name ${input.name}`;
    if (seen.has(key)) continue;
    seen.add(key);
    if (lines.length === MAX_LISTED_INPUTS) continue;
    lines.push(`- ${span(input.name)} — ${version ? `version ${span(version)}` : "unpinned"}`);
  }
  const omitted = seen.size - lines.length;
  return omitted > 0 ? [...lines, `- (${omitted} further inputs omitted)`] : lines;
}

function cellBlocks(numbered: NumberedCell, number: number, document: Document): string[] {
  const { cell, revision } = numbered;
  const wellFormed = (text: string): string => document.warnings.wellFormed(text, cell);
  const language = /^[a-z0-9+#-]+$/.test(languageOf(cell)) ? languageOf(cell) : "text";
  const blocks = [
    `## Cell ${number} — ${language} (state revision ${revision})`,
    fence(language, cleanCode(wellFormed(cell.code ?? ""))),
  ];
  const addOutput = (label: string, text: string | null | undefined): void => {
    const shown = text && cleanTerminalText(wellFormed(text));
    if (shown) blocks.push(label, fence("text", shown));
  };

  if (document.outputs) {
    addOutput("Output:", cell.stdout);
    addOutput("Stderr:", cell.stderr);
    if (cell.figures?.length) {
      blocks.push(`Artifacts: ${cell.figures.map(wellFormed).map(codeSpan).join(", ")}`);
    }
    addOutput("Error:", cell.error);
  }
  if (statusOf(cell) === "interrupted") blocks.push("Status: interrupted");
  return blocks;
}

function fence(language: string, body: string): string {
  const ticks = "`".repeat(Math.max(3, longestBacktickRun(body) + 1));
  return `${ticks}${language}\n${body}${body && "\n"}${ticks}`;
}

function codeSpan(text: string): string {
  // CommonMark has no empty code span, so empty text becomes one space.
  // U+2028 and U+2029 go too: after one, commonmark.js takes a long span for a fence.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: controls are what it replaces
  const inline = text.replace(/[\0-\x1f\x7f\u2028\u2029]/g, " ") || " ";
  const ticks = "`".repeat(longestBacktickRun(inline) + 1);
  const pad = /^[` ]|[` ]$/.test(inline) && /[^ ]/.test(inline) ? " " : "";
  return ticks + pad + inline + pad + ticks;
}

function longestBacktickRun(text: string): number {
  if (!text.includes("`")) return 0;
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
