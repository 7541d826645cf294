import { mkdir, readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { importNotebook } from "@benchwork/notebook-export";
import type { Demo } from "../demo.ts";
import { DemoError } from "../errors.ts";
import { languageOf } from "../session/cells.ts";
import { chooseRuntime } from "./choose-runtime.ts";
import { type Output, writeDocuments } from "./write-documents.ts";

const NOTEBOOK = "notebook.ipynb";

export interface RunOptions extends Output {
  notebook: string;
  runtime?: string;
  showProgress(text: string): void;
}

/** Runs a notebook file in its own folder. Resolves to the paths that it wrote. */
export async function runFile(demo: Demo, options: RunOptions): Promise<string[]> {
  const { sessions, runtimes, changes } = demo;
  const { out, say } = options;
  const notebook = await readFile(options.notebook);
  const language = languageOf(importNotebook(notebook).cells);
  if (
    (await realpath(options.notebook)) === (await realpath(join(out, NOTEBOOK)).catch(() => ""))
  ) {
    throw new DemoError("file_exists", "the result would replace the notebook; name another --out");
  }
  await mkdir(out, { recursive: true });

  const workspace = dirname(options.notebook);
  const found = options.runtime === undefined ? await runtimes.registry.list() : [];
  const runtime = await runtimes.enable(
    await chooseRuntime(language, options.runtime, found, workspace),
  );
  const session = await sessions.create(workspace);
  await sessions.execute(session.id, "useRuntime", { language, runtimeId: runtime.envId });
  say(`Running on ${runtime.label}`);

  let shown: unknown;
  changes.subscribe(() => {
    const { batch } = session.queue.progress;
    if (batch && batch !== shown) options.showProgress(`Cell ${batch.done + 1} of ${batch.total}`);
    shown = batch;
  });
  const write = (): Promise<string[]> => {
    const names = { [language]: NOTEBOOK, html: "report.html", bundle: "bundle.zip" };
    return writeDocuments(demo, session, names, options);
  };
  const { ran, failed, warnings } = await sessions
    .execute(session.id, "runNotebook", { notebook })
    .catch(async (refusal) => {
      say(`Stopped early. What ran is in ${(await write()).join(", ")}`);
      throw refusal;
    });
  for (const warning of warnings) say(`Warning: ${warning}`);
  say(
    `Code cells run: ${ran}. Failed: ${failed.map((number) => `[${number}]`).join(" ") || "none"}`,
  );
  return write();
}
