import { expect, test } from "vitest";
import { downloaded, openNotebook } from "../../testing/browser.ts";
import { bareVenv, condaProgram, notebookOf } from "../../testing/setup.ts";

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
    "import plotly.express as px\nbars = px.bar(tides, x='harbour', y='range')\nbars",
    "bars.show(renderer='notebook')",
    "bars.show(renderer='iframe')",
  ]);
  await page
    .getByLabel("Open an .ipynb")
    .setInputFiles({ name: "t.ipynb", mimeType: "text/plain", buffer });
  await see("Added 8 cells and ran 7. Failed: [5].");
  await page.getByRole("heading", { name: "Tides" }).waitFor();
  await cell(2).getByRole("cell", { name: "Saltmere" }).waitFor();
  await cell(3).locator("math msqrt").waitFor();
  expect(await cell(4).locator(".output").innerText()).toMatch(/^100%.*50\/50[^\n]*\n?$/);
  const colours = await cell(5)
    .locator(".output span")
    .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
  expect(new Set(colours).size).toBeGreaterThan(1);
  const chart = (number) => cell(number).locator("iframe").last().contentFrame();
  for (const number of [6, 7, 8]) await see("Eastquay", chart(number));
  const camera = chart(6).locator("[data-title^='Download plot']");
  const picture = await downloaded(page, () => camera.click());
  expect(`${picture.bytes.subarray(1, 4)}`).toBe("PNG");
  await review("notebook-opened");

  const report = await download("HTML report");
  expect(`${report.bytes}`).toMatch(/Tides.*<table.*<msqrt.*KeyError.*Plotly/s);
});

test("an output's script runs, but reaches neither the token nor the API", async (context) => {
  const { page, run, cell, see } = await openNotebook(context, bareVenv());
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
  const { run, cell, see } = await openNotebook(context, bareVenv());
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
  const { page, run, press, see, download } = await openNotebook(context, bareVenv());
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

test("notes reach headings, macros and the workspace's files, and downloads take the title", async (context) => {
  const { page, demo, session, press, see, download } = await openNotebook(context);
  const { notebook, workspace } = session;
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="9"/>';
  await workspace.save("out/é 1.svg", Buffer.from(svg));
  await notebook.note("[To the end](#The-end) $\\newcommand{\\tide}{\\sqrt{h}}$");
  await notebook.note(
    "![chart](out/%C3%A9%201.svg) [The file](<out/é 1.svg>) [Gone](gone.csv) $\\tide$",
  );
  await notebook.note(`${"line\n\n".repeat(60)}## The end`);
  await notebook.configure({ title: "Spring <tides>: 2/3" });
  await demo.sessions.create();
  await page.locator("math msqrt").waitFor();
  await page.getByRole("img", { name: "chart" }).evaluate((image) => image.decode());
  expect(`${(await downloaded(page, () => press("The file"))).bytes}`).toBe(svg);
  await press("Gone");
  await see('there is no file "gone.csv"');
  const address = page.url();
  await press("To the end");
  expect((await page.getByRole("heading", { name: "The end" }).boundingBox()).y).toBeLessThan(860);
  expect(page.url()).toBe(address);

  const report = await download("HTML report");
  expect(report.name).toBe("Spring-tides-2-3.html");
  expect(`${report.bytes}`).toContain("<title>Spring &lt;tides&gt;: 2/3");
});
