import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify, stripVTControlCharacters } from "node:util";
import type { JupyterOutput, NotebookLanguage, Session } from "../index.ts";
import { withoutSlowExtras } from "./jupyter-server.ts";

const RUNNER = fileURLToPath(new URL("run_in_jupyter.py", import.meta.url));

export async function readNotebook(file: string) {
  const { cells, metadata } = JSON.parse(await readFile(file, "utf8"));
  const language: NotebookLanguage = metadata.kernelspec?.language === "R" ? "r" : "python";
  const code = (cells as { cell_type: string; source: string | string[] }[])
    .filter(({ cell_type }) => cell_type === "code")
    .map(({ source }) => [source].flat().join(""));
  return { language, code };
}

/** Each code cell's outputs from nbclient, with ipykernel or IRkernel. */
export async function runInJupyter(file: string, tools: string, cwd: string, home: string) {
  const kernel = (await readNotebook(file)).language === "r" ? "ir" : "python3";
  const env = {
    PATH: `${tools}/bin:/usr/bin:/bin`,
    HOME: home,
    LC_ALL: "C.UTF-8",
    PYTHONPATH: withoutSlowExtras(home),
  };
  const saved = join(home, "outputs.json");
  await promisify(execFile)(join(tools, "bin/python"), [RUNNER, file, kernel, saved], { cwd, env });
  return JSON.parse(await readFile(saved, "utf8")) as JupyterOutput[][];
}

/** The same from a session, with updates applied to earlier cells as a host would. */
export async function runInSession(file: string, session: Session) {
  const { language, code } = await readNotebook(file);
  const cells = [];
  for (const source of code) {
    const result = await session.run(language, source);
    if (result.status === "refused") throw new Error(result.error);
    cells.push(result);
    for (const { displayId, ...content } of result.displayUpdates ?? []) {
      for (const { displayIds, jupyterOutputs } of cells)
        for (const index of displayIds?.[displayId] ?? [])
          Object.assign(jupyterOutputs[index] ?? {}, content);
    }
  }
  return cells.map(({ jupyterOutputs }) => jupyterOutputs);
}

function steady(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll("\r\n", "\n")
    .replace(/0x[0-9a-f]{6,}/gi, "0x")
    .replace(/^(CPU times:|Wall time:|.* per loop \(mean).*$/gm, "timing");
}

/** What must be equal: kinds and their order, MIME types, error names, stdout and a result's text. */
export function essentials(outputs: JupyterOutput[]) {
  const kept: { kind: string; text?: string; forms?: string[] }[] = [];
  for (const output of outputs) {
    const last = kept.at(-1);
    if (output.output_type === "stream") {
      const text = output.name === "stdout" ? output.text : "";
      if (last?.kind === output.name) last.text += text;
      else kept.push({ kind: output.name, text });
    } else if (output.output_type === "error") kept.push({ kind: "error", text: output.ename });
    else {
      const text = output.output_type === "execute_result" ? `${output.data["text/plain"]}` : "";
      kept.push({ kind: output.output_type, text, forms: Object.keys(output.data).sort() });
    }
  }
  return kept.map((each) => ({ ...each, text: steady(each.text ?? "") }));
}
