import * as z from "zod";
import { Page, showPath } from "./page.ts";
import { limitParameter, patternParameter, searchPathParameter } from "./parameters.ts";
import { openScope, splitPaths } from "./scope.ts";
import { defineTool } from "./tool.ts";

const DEFAULT_LIMIT = 1000;

export const find = defineTool(
  "Find files by glob: *, **, ?, [classes] and {braces}. A pattern without / matches file names at any depth. Includes dotfiles, honours .gitignore and follows no links.",
  z.strictObject({
    pattern: patternParameter.min(1).describe("A glob such as *.ts or src/**/*.test.ts"),
    path: searchPathParameter,
    limit: limitParameter("files", DEFAULT_LIMIT),
  }),
  async ({ pattern, path = ".", limit = DEFAULT_LIMIT }, context) => {
    const { root } = context;
    await (await root.open(await root.locate(path), "directory")).handle.close();
    const scope = await openScope(path, pattern, context);
    const page = new Page(limit);
    for await (const batch of splitPaths(scope.search(["--files", "--sort=path"]))) {
      scope.expect(batch.slice(0, limit + 1));
      for (const printed of batch) {
        const file = await scope.admit(printed);
        if (file === undefined || page.add(showPath(file))) continue;
        const advice = page.hasAllLines ? "Raise limit, or narrow" : "Narrow";
        return page.text(
          `The first ${page.length} files. ${advice} the pattern or path for the rest.`,
        );
      }
    }
    return page.length > 0 ? page.text() : "No files found.";
  },
);
