import { execFile, execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { outputText } from "@benchwork/runtime-registry/tools";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { scratch, TOOLS, venv, write } from "../../../runtime-registry/src/testing/setup.ts";
import { openNotebook } from "../index.ts";

export {
  isAlive,
  R,
  scratch,
  TOOLS,
  until,
  write,
} from "../../../runtime-registry/src/testing/setup.ts";

export const BIN = fileURLToPath(new URL("../../bin.js", import.meta.url));
export const IPYTHON = join(TOOLS, "bin/python");
const HAS_SANDBOX =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

export const needsSandbox = ({ skip }) =>
  skip(!HAS_SANDBOX, "needs bubblewrap and user namespaces");
export const needsTools = ({ skip }) =>
  skip(!TOOLS, "needs R, Jupyter and pandas: set BENCHWORK_CONDA_ENV");

/** A root, a workspace with these files, and a Python that has no packages. */
export function places(files = {}) {
  const top = scratch();
  const workspace = join(top, "work");
  write(join(workspace, "unrelated/private.txt"), "PRIVATE-MARK\n");
  for (const [path, content] of Object.entries(files)) write(join(workspace, path), content);
  return { top, root: join(top, "root"), workspace, runtime: venv(join(top, "venv")) };
}

export async function open(options) {
  const notebook = await openNotebook(options);
  onTestFinished(() => notebook.close({ forget: true }));
  return notebook;
}

export async function testNotebook(options = {}, files = {}) {
  const where = { ...places(files), session: "s", ...options };
  return { ...where, where, notebook: await open(where), out: join(where.top, "out") };
}

export const shownBy = (cell) => cell.jupyterOutputs.map((each) => outputText(each)).join("\n");
export const exported = async (notebook, format) => text(await notebook.export({ format }));
export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export function benchwork(...args) {
  return new Promise((resolve) =>
    execFile(process.execPath, [BIN, ...args], { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

export async function connect({ root, workspace, runtime, env }, ...flags) {
  const client = new Client({ name: "test", version: "1" });
  const args = [
    BIN,
    "mcp",
    "--root",
    root,
    "--workspace",
    workspace,
    "--runtime",
    runtime,
    ...flags,
  ];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    env,
    stderr: "ignore",
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}) =>
    (await client.callTool({ name, arguments: input })).content[0].text;
  const kill = () => {
    const closed = new Promise((resolve) => (client.onclose = resolve));
    process.kill(transport.pid, "SIGKILL");
    return closed;
  };
  return { client, call, kill };
}

/** Runs a notebook in a plain interpreter, and gives what each cell printed beside what it shows. */
export function rerun(python, file, cwd) {
  const script = `import contextlib, io, json, sys
names, found = {}, []
for cell in json.load(open(sys.argv[1]))["cells"]:
    if cell["cell_type"] != "code" or "skip-execution" in cell["metadata"].get("tags", []): continue
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed): exec("".join(cell["source"]), names)
    except Exception as error: printed.write(type(error).__name__)
    shown = "".join("".join(each.get("text", "")) + each.get("ename", "") + "".join(each.get("data", {})) for each in cell["outputs"])
    found.append([printed.getvalue(), shown])
print(json.dumps(list(zip(*found)) or [[], []]))`;
  return JSON.parse(`${execFileSync(python, ["-c", script, file], { cwd })}`);
}

/** The same with nbclient and a real Jupyter kernel. */
export function rerunInJupyter(file, cwd, python = IPYTHON) {
  const script = `import json, nbclient, nbformat, sys
def shown(book): return [[each.get("text") or each.get("ename") or each["data"]["text/plain"] for each in cell.outputs] for cell in book.cells if cell.cell_type == "code"]
book = nbformat.read(sys.argv[1], 4)
before = shown(book)
print(json.dumps([shown(nbclient.execute(book)), before]))`;
  const env = { ...process.env, PATH: `${join(python, "..")}:${process.env.PATH}` };
  return JSON.parse(`${execFileSync(python, ["-c", script, file], { cwd, env, stdio: "pipe" })}`);
}

/** A notebook file's bytes. A string is a code cell. */
export function notebookOf(cells, metadata = {}) {
  const empty = { cell_type: "code", execution_count: null, outputs: [] };
  const whole = cells.map((cell, at) => ({
    id: `c${at}`,
    metadata: {},
    ...(cell.cell_type ? cell : { ...empty, ...(cell.source ? cell : { source: cell }) }),
  }));
  return Buffer.from(JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells: whole }));
}
