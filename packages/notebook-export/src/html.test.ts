import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { outputStyles, renderMarkdown, renderOutput, texContexts } from "./html.ts";
import { exportHistory } from "./index.ts";
import { historyOf, notebookOf, textOf } from "./testing/histories.ts";
import { jupyter } from "./testing/tools.ts";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const display = (data) => ({ output_type: "display_data", data });
const figure = display({
  "application/vnd.plotly.v1+json": { data: [{ type: "bar", y: [1, 2, 3], name: "</script>" }] },
});

const loader = display({ "text/html": "<script>window.PlotlyConfig = {}</script>" });
const scripted = display({
  "text/html": `<div id="a-1" class="plotly-graph-div"></div><script>Plotly.newPlot(
    'a-1', [{"type": "bar", "y": [4, 5, 6], "name": "a \\") b"}], {}, {}).then(() => {})</script>`,
});

async function openPage({ skip }, html) {
  const executablePath =
    process.env.BENCHWORK_CHROMIUM ??
    process.env.PATH.split(delimiter)
      .map((dir) => join(dir, "chromium"))
      .find(existsSync);
  skip(!executablePath, "needs chromium on PATH, or BENCHWORK_CHROMIUM");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const requests = [];
  await page.route("**", (route) => {
    requests.push(route.request().url());
    return route.abort();
  });
  await page.setContent(html);
  return { page, requests };
}

test.each([
  ["$a_1 * b_2 * c$", /<math><mrow><msub>/],
  ["\\begin{align} a &= b \\\\ c &= d \\end{align}", /<mtable/],
  ["$5 or $10\n\n\\$x$", /<p>\$5 or \$10<\/p>\n<p>\$x\$</],
  ["`$x$`\n\n    $y<z$", /<code>\$x\$<\/code>.*<code>\$y&lt;z\$/s],
  ["$\\nonsense$", /could not be typeset">\$\\nonsense\$/],
  ["| a |\n|-|\n| $|x|$ |", /<td><math>/],
  ["```python\nimport x\n```", /hljs-keyword/],
  ["![a](<attachment:a b.png>)", /src="data:image\/png;base64,iVBOR/],
  ["![a](attachment:a b.png)", /src="data:image\/png;base64,iVBOR/],
  ["$\\newcommand{\\R}{Q} \\R$", /<mi>Q<\/mi>/],
  ["$\\DeclareMathOperator*{\\top}{best} \\top_x$", /<mi>best<\/mi>/],
  ["> $$\n> a\n> > b\n> $$", /<blockquote>.*<mi>a<\/mi><mo>&gt;<\/mo><mi>b<\/mi><\/mrow>/s],
  ['<mark title="No cell shows this">7</mark>', /<mark title="No cell shows this">7/],
  ["$\\text{a_b 5%} \\sigma_\\hat{p}$", /<mtext>a_b.5%<\/mtext>.*<mover>/],
  ["$$\\bbox[red]{\\pmatrix{1 \\cr 2}} $x$$", /<mtable.*\$/],
  ["$n=$0, 1", /<\/math>0, 1/],
  ["![a](far.png)", /Not shown: the file far.png/],
  ["# A b\n[up](#A-b)", /id="nb-id-A-b".*href="#nb-id-A-b"/s],
])("renders the prose %j", (source, expected) => {
  expect(renderMarkdown(source, { "a b.png": { "image/png": PIXEL } })).toMatch(expected);
});

test.each([
  [{ "text/html": ["<table><tr>", "<td>1</td></tr></table>"], "text/plain": "1" }, /<td>1/],
  [{ "text/latex": "$\\displaystyle x^2$", "image/png": PIXEL }, /<msup>/],
  [{ "text/html": "<div></div><script>draw()</script>", "image/png": PIXEL }, /<img/],
  [{ "text/html": "<script>draw()</script>", "text/plain": "Chart" }, /Chart.*Not shown/s],
  [{ "application/pdf": "AA==" }, /Not shown: output of type application\/pdf/],
  [{ "image/svg+xml": "<svg></svg>" }, /<img[^>]*data:image\/svg\+xml;base64/],
])("renders the best form of %j", (data, expected) => {
  expect(renderOutput(display(data))).toMatch(expected);
});

test("both reports hold prose, tables and figures in order, and say what they lack", async () => {
  const stream = (text) => ({ output_type: "stream", name: "stdout", text });
  const history = historyOf(
    {
      cellType: "markdown",
      code: "FIRST ![a](attachment:a.png)\n```\nleft open",
      jupyterAttachments: { "a.png": { "image/png": PIXEL } },
    },
    {
      jupyterOutputs: [
        stream("1/3"),
        stream("\b\b\b3/3"),
        display({ "text/html": "<table>\n\n<tr><td>7</td></tr></table>" }),
        display({ "image/png": PIXEL }),
        stream("LAST"),
        figure,
      ],
    },
  );
  for (const format of ["html", "markdown"]) {
    const report = await textOf(history, { format });
    expect(report).toMatch(/FIRST.*base64,.*\n3\/3.*<td>7.*base64,.*LAST.*Not shown.*Plotly/s);
    expect(report).not.toContain("1/3");
    expect((await exportHistory(history, { format })).warnings).toMatchObject([
      { code: "content_not_shown", cellId: "c2" },
    ]);
  }
  expect(await textOf(history, { format: "markdown" })).toContain("left open\n```\n\n## Cell 1");
});

const NOTES = [
  "By \\eqref{b} and $\\ref{c}$. $\\newcommand{\\v}{P}$",
  "$$\\v \\label{a}$$ $\\renewcommand{\\v}{Q}$",
  "\\begin{align} \\v \\label{b} \\\\ z \\tag{*} \\label{c} \\end{align}",
];

test("macros and labels cross cells, in a report and in notes rendered in any order", async () => {
  const contexts = texContexts(NOTES);
  const apart = [2, 1, 0].map((at) => renderMarkdown(NOTES[at], null, { tex: contexts[at] }));
  const history = historyOf(...NOTES.map((code) => ({ cellType: "markdown", code })));
  const report = (await textOf(history, { format: "html" })).split("<main>")[1];
  for (const html of [apart.reverse().join(""), report]) {
    expect(html.replace(/<[^>]*>|\s/g, "")).toMatch(/^By\(2\)and\*\.P\(1\)Q\(2\)z\(\*\)/);
  }
});

test("a note's images come from the host, in a page and in both reports", async () => {
  const code = "![a](plots/a%20b.png) ![b](https://example.test/b.png)";
  const page = renderMarkdown(code, null, { imageUrl: (path) => `/files?name=${path}` });
  expect(page.match(/src="[^"]*"/g)).toEqual(['src="/files?name=plots/a b.png"']);
  const loadFigure = (name) => name === "plots/a b.png" && { mimeType: "image/png", data: PIXEL };
  for (const format of ["html", "markdown"]) {
    const history = historyOf({ cellType: "markdown", code });
    expect(await textOf(history, { format, loadFigure })).toContain(`base64,${PIXEL}`);
  }
});

test("every format shows a cell's warning as text, and a notebook has its tags", async () => {
  const warning = "May be <b>stale</b>.";
  const history = historyOf({ code: "x", stdout: "1", warning, tags: ["raises-exception"] });
  expect(await textOf(history, { format: "html" })).toContain("May be &lt;b&gt;stale");
  expect(await textOf(history, { format: "markdown" })).toContain("May be \\<b\\>stale");
  expect((await notebookOf(history)).cells[0]).toMatchObject({
    metadata: { tags: ["raises-exception"] },
    outputs: [{ data: { "text/plain": [`Warning: ${warning}`] } }, { text: ["1"] }],
  });
});

test("a report that folds code folds tracebacks, and still says that a step failed", async (context) => {
  const error = { output_type: "error", ename: "KeyError", evalue: "x", traceback: ["deep frame"] };
  const history = historyOf({ code: "row['x']", jupyterOutputs: [error] });
  const { page } = await openPage(
    context,
    await textOf(history, { format: "html", foldCode: true }),
  );
  const cell = page.locator("main > section").first();
  expect(await cell.innerText()).toMatch(/Code\s+This step ended in an error$/);
  await cell.locator("summary").last().click();
  expect(await cell.innerText()).toContain("deep frame");
});

test("a report leads with its summary, folds code, and links notes to cells", async (context) => {
  const note = '<div class="alert alert-info">It is <a href="#cell-c2">42</a>.</div>';
  const history = historyOf({ cellType: "markdown", code: note }, { code: "6 * 7", stdout: "42" });
  const summary = { verdict: "<i>Reproduced</i>", tone: "good", details: ["Two cells."] };
  const html = await textOf(history, { format: "html", summary, foldCode: true });
  const { page } = await openPage(context, html);
  expect(await page.locator("main > :first-child").innerText()).toBe(
    "<i>Reproduced</i>\n\nTwo cells.",
  );
  const cell = page.locator(await page.locator("a").getAttribute("href"));
  expect(await cell.innerText()).toMatch(/^\[2\]\s+Code\s+42$/);
  await cell.locator("summary").click();
  expect(await cell.innerText()).toContain("6 * 7");
  expect(
    await page.locator(".alert").evaluate((box) => getComputedStyle(box).borderLeftWidth),
  ).toBe("4px");
});

test("a cell styles its own output and nothing else, runs nothing and loads nothing", async (context) => {
  const cells = [
    `<style>#T td { color: rgb(1, 2, 3) } body, *, ~ p, :root ~ p, p { font-size: 5px }
     p { body:has(&) { font-size: 5px } } @import "http://localhost/a";
     td { background: url(http://localhost/b) }</style><table id="T"><tr><td>own</td></tr></table>`,
    `<script>ran = 1</script><img src="http://localhost/c" onerror="ran = 1"><svg onload="ran = 1"><use href="http://localhost/d"/></svg>
     <iframe src="http://localhost/e"></iframe><a href="javascript:ran = 1">link</a><p id="page" style="background: u\\72l(http://localhost/f)">other</p>`,
    "<li><div><li></li></div></li></section></div><b>inside</b>",
  ];
  const outputs = cells.map(
    (html) => renderOutput(display({ "text/html": html })) + renderMarkdown(html),
  );
  const { page, requests } = await openPage(
    context,
    `<!doctype html><style>${outputStyles}</style>${outputs.join("")}<p id="page">page</p>`,
  );
  const seen = await page.evaluate(`({
    own: getComputedStyle(document.querySelector("td")).color,
    sizes: [document.body, ...document.querySelectorAll("#page, #nb-id-page")].map((node) => getComputedStyle(node).fontSize),
    outside: document.querySelectorAll("body > :not(.nb-output), a[href]").length,
    ran: "ran" in window,
  })`);
  expect(seen).toEqual({
    own: "rgb(1, 2, 3)",
    sizes: Array(3).fill("16px"),
    outside: 1,
    ran: false,
  });
  expect(requests).toEqual([]);
});

test("a report draws Plotly figures with one copy of the library", async (context) => {
  const path = jupyter(context)(
    'import json, importlib.util as u; print(json.dumps(u.find_spec("plotly").submodule_search_locations[0]))',
  );
  let calls = 0;
  const plotlyScript = () => {
    calls++;
    return readFileSync(join(path, "package_data/plotly.min.js"), "utf8");
  };
  expect(await textOf(historyOf({}), { format: "html", plotlyScript })).not.toContain("<script");
  const html = await textOf(historyOf({ jupyterOutputs: [loader, figure, scripted] }), {
    format: "html",
    plotlyScript,
  });
  expect(html).not.toContain("content that needs script");
  const { page, requests } = await openPage(context, html);
  await page.locator(".bars .point").nth(5).waitFor();
  expect({ calls, requests }).toEqual({ calls: 1, requests: [] });
});
