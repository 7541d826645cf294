import { readdir } from "node:fs/promises";
import { posix } from "node:path";
import * as z from "zod";
import { Page, showPath, sortByPath } from "./page.ts";
import { limitParameter, pathParameter } from "./parameters.ts";
import { HiddenPathError, type Root } from "./root.ts";
import { defineTool } from "./tool.ts";

const DEFAULT_LIMIT = 500;

function leadsToHidden(root: Root, link: string): Promise<boolean> {
  return root.locate(link).then(
    () => false,
    (error) => error instanceof HiddenPathError,
  );
}

export const ls = defineTool(
  "List a directory, dotfiles included. Directories end in / and symbolic links in @.",
  z.strictObject({
    path: pathParameter.optional().describe("The directory (default: the working directory)"),
    limit: limitParameter("entries", DEFAULT_LIMIT),
  }),
  async ({ path = ".", limit = DEFAULT_LIMIT }, { root, signal }) => {
    const folder = await root.locate(path);
    const { handle, stablePath } = await root.open(folder, "directory");
    const entries = await readdir(stablePath, { withFileTypes: true }).finally(() =>
      handle.close(),
    );
    const page = new Page(limit);
    for (const entry of sortByPath(entries, ({ name }) => name)) {
      signal.throwIfAborted();
      const entryPath = posix.join(folder.relative, entry.name);
      const isLink = entry.isSymbolicLink();
      if (root.isHidden(entryPath) || (isLink && (await leadsToHidden(root, entryPath)))) continue;
      if (!page.add(showPath(entryPath) + (isLink ? "@" : entry.isDirectory() ? "/" : ""))) {
        const advice = page.hasAllLines ? "Raise limit, or use" : "Use";
        return page.text(
          `The first ${page.length} entries. ${advice} find with a pattern for the rest.`,
        );
      }
    }
    return page.length > 0 ? page.text() : "(empty directory)";
  },
);
