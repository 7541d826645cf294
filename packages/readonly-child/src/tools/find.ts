import * as z from "zod";
import {
  includeIgnoredParameter,
  limitParameter,
  patternParameter,
  searchPathParameter,
} from "./parameters.ts";
import { listHits, Scope } from "./scope.ts";
import { defineTool } from "./tool.ts";

const DEFAULT_LIMIT = 1000;

export const find = defineTool(
  "Find files by glob: *, **, ?, [classes] and {braces}. A pattern without / matches file names at any depth.",
  z.strictObject({
    pattern: patternParameter.min(1).describe("A glob such as *.ts or src/**/*.test.ts"),
    path: searchPathParameter,
    includeIgnored: includeIgnoredParameter,
    limit: limitParameter("files", DEFAULT_LIMIT),
  }),
  async ({ pattern, path = ".", includeIgnored, limit = DEFAULT_LIMIT }, context) => {
    const { root, page } = context;
    await (await root.open(await root.locate(path), "directory")).handle.close();
    const scope = await Scope.open({ path, glob: pattern, includeIgnored }, context);
    const { hits, ignored } = await scope.survey((flags, signal) =>
      scope.run(["--files", ...flags], signal),
    );
    await scope.nameIgnored(ignored);
    if (await listHits(hits, limit, scope, context)) {
      const advice = page.length === limit ? "Raise limit, or narrow" : "Narrow";
      page.note(
        `The first ${page.length} files of ${hits.length}. ${advice} the pattern or path for the rest.`,
      );
    }
    if (hits.length === 0) await scope.checkGlobIsUnfit();
    if (page.length === 0) page.add(page.text ? "No files listed, but:" : "No files found.");
  },
);
