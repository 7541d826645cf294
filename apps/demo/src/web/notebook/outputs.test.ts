import { expect, test } from "vitest";
import { downloaded, notebookPages } from "../../testing/browser.ts";
import { condaProgram, notebookOf, PYTHON } from "../../testing/setup.ts";

const openNotebook = notebookPages();

const showing = (bundle) =>
  `class Shown:\n    def _repr_mimebundle_(self, **_): return ${JSON.stringify(bundle)}\nShown()`;

test("a notebook file is opened, shown as Jupyter shows it, and downloaded", async (context) => {
  const { page, cell, download, see, review } = await openNotebook(
    context,
    condaProgram(context, "python"),
  );
  const buffer = notebookOf([
    {
      cell_type: "markdown",
      source: "## Tides\nThe range is $h - l$, in **metres**.\n\n- one\n- two",
    },
    "import pandas as pd\ntides = pd.DataFrame({'harbour': ['Saltmere', 'Eastquay'], 'range': [6.9, 2.1]})\ntides",
    "import sympy\nsympy.sqrt(sympy.Symbol('x')) / 2",
    "from tqdm import tqdm\nfor _ in tqdm(range(50), mininterval=0): pass",
    "tides['depth']",
    "import plotly.express as px\npx.bar(tides, x='harbour', y='range')",
  ]);
  await page
    .getByLabel("Open an .ipynb")
    .setInputFiles({ name: "t.ipynb", mimeType: "text/plain", buffer });
  await see("Added 6 cells and ran 5. Failed: [5].");
  await page.getByRole("heading", { name: "Tides" }).waitFor();
  await cell(2).getByRole("cell", { name: "Saltmere" }).waitFor();
  await cell(3).locator("math msqrt").waitFor();
  expect(await cell(4).locator(".output").innerText()).toMatch(/^100%.*50\/50[^\n]*\n?$/);
  const colours = await cell(5)
    .locator(".output span")
    .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
  expect(new Set(colours).size).toBeGreaterThan(1);
  await see("Eastquay", cell(6).frameLocator("iframe"));
  await review("notebook-opened");

  const report = await download("HTML report");
  expect(`${report.bytes}`).toMatch(/Tides.*<table.*<msqrt.*KeyError.*Plotly/s);
});

test("an output's script runs, but reaches neither the token nor the API", async (context) => {
  const { page, run, cell, see } = await openNotebook(context, PYTHON);
  const script = `
    const attempt = async (work) => { try { await work(); return "open"; } catch { return "shut"; } };
    const attempts = [() => localStorage.length, () => parent.document.title, () => fetch("/api/store")];
    Promise.all(attempts.map(attempt)).then((all) => (document.getElementById("p").textContent = all));`;
  await run(showing({ "text/html": `<p id="p"></p><script>${script}</script>` }));
  await see("shut,shut,shut", cell(1).frameLocator("iframe"));
  await see("The page loads nothing from elsewhere", cell(1));

  const html =
    '<style>header { display: none }</style><b onclick="top.ran = 1">bold</b><img src="x" onerror="top.ran = 1">';
  await run(showing({ "text/html": html }));
  await cell(2).locator(".output b").click();
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(await page.getByRole("banner").isVisible()).toBe(true);
});

test("long output scrolls in its own box, and wide text does not wrap", async (context) => {
  const { run, cell, see } = await openNotebook(context, PYTHON);
  const box = (number) =>
    cell(number)
      .locator(".output")
      .evaluate((element) => ({
        height: element.clientHeight,
        scrollsAcross: element.scrollWidth > element.clientWidth,
        text: element.textContent,
      }));
  await run("print('wide ' * 500)");
  await see("wide wide", cell(1));
  expect(await box(1)).toMatchObject({
    scrollsAcross: true,
    height: expect.toSatisfy((px) => px < 80),
  });

  await run(
    "import sys\nfor n in range(100):\n    print(n, 'x' * 500, flush=True)\n    print(-n, file=sys.stderr, flush=True)",
  );
  await cell(2).getByTitle("Show the receipt").waitFor();
  await see("-99", cell(2));
  expect(await box(2)).toMatchObject({
    height: expect.toSatisfy((px) => px < 500),
    text: expect.stringMatching(/^0 x+\s*0\s*1 x+\s*-1\s*2 x/),
  });
});

test("a Markdown cell is written, and a result in a subfolder downloaded", async (context) => {
  const { page, run, press, see, download } = await openNotebook(context, PYTHON);
  await run(
    "import pathlib\npathlib.Path('out').mkdir()\npathlib.Path('out/é 1.bin').write_bytes(bytes([0, 255]))",
  );
  const file = await downloaded(page, () => press("Download out/é 1.bin"));
  expect(file).toEqual({ name: "é 1.bin", bytes: Buffer.from([0, 255]) });
  await press("Cite out/é 1.bin");
  await see("cited as");
  await run("pathlib.Path('out/é 1.bin').write_bytes(b'new')");
  await see("Changed since it was cited");

  await page.getByLabel("Language").selectOption("Markdown");
  await run("# A *finding*");
  await page.getByRole("heading", { name: "A finding" }).waitFor();
  expect(`${(await download("Markdown report")).bytes}`).toContain("A *finding*");
});
