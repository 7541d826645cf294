import { Parser } from "commonmark";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { anyHistory, anyText, historyOf, SEED, textOf } from "../testing/histories.ts";

const markdownOf = (history, options) => textOf(history, { format: "markdown", ...options });
const withInputs = (history, inputs) => ({
  ...history,
  messages: [{ id: "m", branchId: "s1", seq: 0, inputs }],
});

test("writes the report", async () => {
  const history = historyOf(
    { code: "a = '```'\r\n\r\n", stdout: "\x1b[1m10%\r100%\x1b[0m\r\ndone\x07\r", stderr: "\n" },
    { language: "C++ 20", figures: ["`a`", "b\n"], error: "stopped", status: "interrupted" },
  );
  const inputs = [
    ...[
      { name: "a.csv", versionId: "v1" },
      { name: "copy.csv", versionId: "v1" },
    ],
    ...[{ name: "a.csv", versionId: 2 }, { name: "a.csv" }, { name: "" }, null],
  ];
  expect((await markdownOf(withInputs(history, inputs))).split("\n\n")).toEqual([
    "# Session `s1`",
    "- branch: `s1`\n- cells: 2\n- exported by: History\n- read-only: editing this file changes no history",
    "## Inputs",
    "- `a.csv` — version `v1`\n- `copy.csv` — version `v1`\n- `a.csv` — unpinned",
    "## Cell 1 — python (state revision 1)",
    "````python\na = '```'\n````",
    "Output:",
    "```text\n100%\ndone\n```",
    "## Cell 2 — text (state revision 2)",
    "```text\n```",
    "Error:",
    "```text\nstopped\n```",
    "Output:",
    "```text\n[History artifacts] `a`, b\n```",
    "Status: interrupted\n",
  ]);
  expect(await markdownOf(history, { outputs: false })).not.toMatch(/Output|Error/);
});

test("lists 200 inputs and counts the rest", async () => {
  const inputs = Array.from({ length: 500 }, (_, at) => ({ name: `f${at % 203}` }));
  expect(await markdownOf(withInputs(historyOf(), inputs))).toMatch(
    /- `f199` — unpinned\n- \(3 further inputs omitted\)\n$/,
  );
});

test("no recorded text changes the structure that CommonMark sees", async () => {
  const property = fc.asyncProperty(anyHistory, anyText, async (history, text) => {
    const markdown = await markdownOf(withInputs(history, [{ name: `.${text}`, versionId: text }]));
    expect(markdown).toMatch(/^[^\r]*[^\n]\n$/);

    const outline = [];
    const code = [];
    const walker = new Parser().parse(markdown).walker();
    for (let event = walker.next(); event; event = walker.next()) {
      const { type, literal, prev, parent } = event.node;
      if (!event.entering || type === "document") continue;
      expect(type).toMatch(/^(heading|paragraph|list|item|text|code|code_block)$/);
      if (type === "code_block" && prev.type === "heading") code.push(literal);
      if (type === "text") outline.push(literal);
      if (type === "heading") expect(parent.type).toBe("document");
    }
    const ownWords =
      /Session |branch: |cells: \d+|exported by: History|read-only: [a-z ]+history|Inputs| — version | — unpinned|Cell \d+ — [a-z0-9+#-]+ \(state revision \d+\)|Output:|Stderr:|Error:|Status: interrupted/g;
    expect(outline.join("").replace(ownWords, "")).toBe("");
    const asParsed = (source) =>
      source.toWellFormed().replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd").replace(/\n*$/, "");
    expect(code.map(asParsed)).toEqual(history.cells.map((cell) => asParsed(cell.code ?? "")));
  });
  await fc.assert(property, { ...SEED, numRuns: 300 });
});

test("says that a cell never ran, or ran out of time", async () => {
  const history = historyOf({ jupyterOutputs: [] }, { jupyterOutputs: [], status: "timeout" });
  expect(await markdownOf(history)).toMatch(/1 — python \(not run\).*revision 2.*Status: timeout/s);
});
