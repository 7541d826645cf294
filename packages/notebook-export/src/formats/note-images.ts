import { imageAddress, type RenderContext } from "../render/markup.ts";
import { findAttachment, markdownHtml, pathIn } from "../render/page.ts";
import type { LoadedCell } from "./cells.ts";
import type { Document } from "./document.ts";
import { loadImage } from "./outputs.ts";

/** Finds a note's images among its attachments, and among the files that `loadFigure` gives. */
export async function noteImages(
  { cell, code, attachments }: LoadedCell,
  document: Document,
): Promise<RenderContext["findImage"]> {
  const files = new Map<string | undefined, string | undefined>();
  if (document.loadFigure && /!\[|<img/i.test(code)) {
    // Rendering is synchronous and loading is not, so a first pass only collects the paths.
    markdownHtml(code, { findImage: (address) => void files.set(pathIn(address), undefined) });
    for (const path of files.keys()) {
      if (path) files.set(path, imageAddress((await loadImage(path, cell, document)) ?? {}));
    }
  }
  return (address) => findAttachment(address, attachments) ?? files.get(pathIn(address));
}
