import { strFromU8, strToU8 } from "fflate";
import { type MimeBundle, textOf } from "../history/jupyter.ts";
import type { TexContext } from "./tex.ts";

/** What rendering one cell needs to know, and where it reports what it had to leave out. */
export interface RenderContext {
  /** The `src` to use for an image with this address, if there is one. */
  findImage?(address: string): string | undefined;
  tex?: TexContext;
  onOmit?(what: string): void;
}

export const IMAGE_TYPES = ["image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp"];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character] as string);
}

/** Says, in place and to the context, that something is missing. */
export function omission(what: string, context: RenderContext): string {
  context.onOmit?.(what);
  return `<p class="nb-notice">Not shown: ${escapeHtml(what)}.</p>`;
}

/** The bundle's best image as a `data:` address. Inside `<img>`, an SVG runs and loads nothing. */
export function imageAddress(bundle: MimeBundle, types = IMAGE_TYPES): string | undefined {
  for (const type of types) {
    const text = textOf(bundle[type]);
    if (!text) continue;
    // Attachments hold SVG as base64, and outputs hold it as markup.
    const isMarkup = type === "image/svg+xml" && text.includes("<");
    const base64 = isMarkup ? btoa(strFromU8(strToU8(withNamespace(text)), true)) : text;
    // On a large image, these three searches are faster than one regular expression.
    const compact = base64.trim().replaceAll("\n", "").replaceAll("\r", "").replaceAll(" ", "");
    if (/^[A-Za-z0-9+/=]*$/.test(compact)) return `data:${type};base64,${compact}`;
  }
  return undefined;
}

/** Jupyter shows an SVG that lacks its namespace, but `<img>` does not. */
function withNamespace(svg: string): string {
  if (/\sxmlns\s*=/.test(svg)) return svg.trimStart();
  return svg.trimStart().replace(/<svg\b/, '<svg xmlns="http://www.w3.org/2000/svg"');
}
