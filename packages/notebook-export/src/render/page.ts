import { Digest, utf8 } from "../bytes.ts";
import type { JupyterOutput, MimeBundle } from "../history/jupyter.ts";
import { highlight, terminalHtml } from "./code.ts";
import { scopeStyleSheet } from "./css.ts";
import { escapeHtml, imageAddress, omission, type RenderContext } from "./markup.ts";
import { chooseForm, type Shown } from "./output.ts";
import { formulasIn, proseHtml } from "./prose.ts";
import { type Sanitised, sanitise } from "./sanitise.ts";
import { learnMacros, newTexContext, type TexContext } from "./tex.ts";

export type Attachments = Record<string, MimeBundle> | null;

export interface RenderOptions {
  /** One of `texContexts`. Without it, a note knows only its own macros and labels. */
  tex?: TexContext;
  /** The URL at which your page serves a file that a note shows as an image, if it may be shown. */
  imageUrl?(path: string): string | undefined;
}

/** A Markdown cell as sanitised HTML, for a page that includes `outputStyles`. */
export function renderMarkdown(
  source: string,
  attachments?: Attachments,
  { tex = newTexContext(formulasIn(source)), imageUrl }: RenderOptions = {},
): string {
  const findImage = (address: string): string | undefined => {
    const path = pathIn(address);
    return path ? imageUrl?.(path) : findAttachment(address, attachments);
  };
  return markdownHtml(source, { tex: { ...tex }, findImage });
}

/** One output as sanitised HTML, for a page that includes `outputStyles`. */
export function renderOutput(
  output: JupyterOutput,
  { tex }: Pick<RenderOptions, "tex"> = {},
): string {
  return outputHtml(output, { tex: tex && { ...tex } });
}

/**
 * For each note of a notebook, the macros that the notes before it define and the labels of all.
 * With these, notes can be rendered in any order and as often as a page likes.
 */
export function texContexts(notes: readonly string[]): TexContext[] {
  const formulas = notes.map(formulasIn);
  const running = newTexContext(formulas.flat());
  return formulas.map((own) => {
    const before = { ...running };
    for (const formula of own) learnMacros(formula, running);
    return before;
  });
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The file that an image's address names, unless it is an attachment or on the web. */
export function pathIn(address: string): string | undefined {
  return /^([a-z][\w+.-]*:|\/\/)/i.test(address)
    ? undefined
    : decoded(address.replace(/[?#].*/s, ""));
}

export function findAttachment(address: string, attachments?: Attachments): string | undefined {
  if (!address.startsWith("attachment:")) return undefined;
  const name = address.slice("attachment:".length);
  const entry = Object.entries(attachments ?? {}).find(([key]) => decoded(key) === decoded(name));
  return entry && imageAddress(entry[1]);
}

export function markdownHtml(source: string, context: RenderContext): string {
  return frame(prose(source, context));
}

export function outputHtml(output: JupyterOutput, context: RenderContext): string {
  const shown = chooseForm(output, context);
  return frame(formHtml(shown, context) + notices(shown.omitted, context));
}

/** The element that `outputStyles` applies to. Nothing inside can paint outside it. */
export function frame(html: string): string {
  return `<section class="nb-output">${html}</section>`;
}

function formHtml(shown: Shown, context: RenderContext): string {
  switch (shown.kind) {
    case "html":
      return styled(shown.content);
    case "markdown":
      return prose(shown.text, context);
    case "formula":
      return sanitise(shown.mathml, context).html;
    case "image": {
      const { address, alt, width, height } = shown;
      const size = width ? ` width="${width}"` : height ? ` style="max-height:${height}px"` : "";
      return `<img class="nb-figure" src="${address}" alt="${escapeHtml(alt)}"${size}>`;
    }
    case "json":
      return highlight(shown.text, "json");
    case "text":
      return shown.text && terminalHtml(shown.text, `nb-${shown.role}`);
  }
}

function prose(source: string, context: RenderContext): string {
  try {
    const content = sanitise(proseHtml(source, context), context);
    return styled(content) + notices(content.omitted, context);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return (
      highlight(source, "") + omission("the layout of text that is nested too deeply", context)
    );
  }
}

/** Styles apply under a class made from their own text, so outputs never restyle each other. */
function styled({ html, sheets }: Sanitised): string {
  if (sheets.length === 0) return html;
  const scope = `nb-scope-${new Digest().add(utf8(sheets.join())).sha256().slice(0, 12)}`;
  const css = sheets.map((sheet) => scopeStyleSheet(sheet, `.${scope}`)).join("");
  return `<style>${css}</style><section class="${scope}">${html}</section>`;
}

function notices(omitted: readonly string[], context: RenderContext): string {
  return omitted.map((what) => omission(what, context)).join("");
}
