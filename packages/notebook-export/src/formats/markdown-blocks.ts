import { Lexer } from "marked";
import type { JupyterOutput } from "../history/jupyter.ts";
import type { RenderContext } from "../render/markup.ts";
import { chooseForm, type Shown } from "../render/output.ts";
import { screenText } from "../terminal.ts";
import { codeSpan, fence } from "./fences.ts";
import { cleanCode, trimFinalNewlines } from "./text.ts";

/** What may be an image's address: in a link, in a `src` attribute or in a link's definition. */
const ADDRESS = /(?<=\]\(<?|src=["']|\]: )(?:[^()"'<>\n]|\([^()\n]*\))+/g;
const LABELS = { stdout: "Output:", value: "Output:", stderr: "Stderr:", error: "Error:" };

/** Prose as written, with its images embedded. A block that it leaves open is closed. */
export function proseBlock(source: string, context: RenderContext): string {
  const text = cleanCode(source);
  const last = lastBlock(text);
  const opening = /^ {0,3}(`{3,}|~{3,})/.exec(last?.raw ?? "")?.[1];
  if (last?.type !== "heading" && !opening) return fence("markdown", text);
  const closed = opening ? `${text}\n${opening}` : text;
  return closed.replace(ADDRESS, (match) => {
    const address = match.trimEnd();
    const embedded = context.findImage?.(address);
    if (!embedded && address.startsWith("attachment:")) {
      context.onOmit?.(`the file ${address}, which is not part of the notebook`);
    }
    return embedded ? embedded + match.slice(address.length) : match;
  });
}

/** Appends a heading to find an unclosed block: if the heading is not the last, that block took it. */
function lastBlock(text: string): { type: string; raw: string } | undefined {
  try {
    return Lexer.lex(`${text}\n\n# next`).at(-1);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function outputBlocks(output: JupyterOutput, context: RenderContext): string[] {
  const shown = chooseForm(output, context);
  for (const what of shown.omitted) context.onOmit?.(what);
  return [
    ...formBlocks(shown, context),
    ...shown.omitted.map((what) => `Not shown: ${codeSpan(what)}`),
  ];
}

function formBlocks(shown: Shown, context: RenderContext): string[] {
  switch (shown.kind) {
    case "html":
      // A blank line would end the block of HTML, and hand the rest to Markdown.
      return [
        `<div>\n${cleanCode(shown.content.html)
          .trim()
          .replace(/\n(?=[ \t]*\n)/g, "&#10;")}\n</div>`,
      ];
    case "markdown":
      return [proseBlock(shown.text, context)];
    case "formula":
      return [
        `$$\n${shown.tex
          .trim()
          .replace(/\s*[\r\n]\s*/g, " ")
          .replaceAll("<", "\\lt ")}\n$$`,
      ];
    case "image":
      return [`![${shown.alt.replace(/[^\p{L}\p{N}.-]+/gu, " ").trim()}](${shown.address})`];
    case "json":
      return ["Output:", fence("json", shown.text)];
    case "text": {
      const text = trimFinalNewlines(screenText(shown.text));
      return text ? [LABELS[shown.role], fence("text", text)] : [];
    }
  }
}
