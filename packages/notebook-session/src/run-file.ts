import { readFile, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { importNotebook } from "@benchwork/notebook-export";
import { defaultRoot } from "@benchwork/runtime-registry";
import { checkFolder } from "./documents/folder.ts";
import { NotebookError } from "./errors.ts";
import { type FileReport, languageOf } from "./live/notebook-file.ts";
import { type OpenNotebookOptions, openNotebook } from "./open.ts";
import { chooseRuntimes } from "./runtimes.ts";
import { type WriteOptions, writeDocuments } from "./write-documents.ts";

export interface RunFileOptions
  extends WriteOptions,
    Pick<OpenNotebookOptions, "root" | "session" | "store" | "sandbox" | "memoryMiB"> {
  /** Enabled for this run alone. Default: one that is enabled, or else the newest found. */
  runtime?: string;
  signal?: AbortSignal;
  onProgress?(progress: { done: number; total: number }): void;
}

const NOTEBOOK = "notebook.ipynb";

/** Runs every cell of a notebook in its own folder, past failures, and writes four documents to `out`. */
export async function runNotebookFile(
  file: string,
  out: string,
  options: RunFileOptions = {},
): Promise<FileReport & { paths: string[]; session: string; runtime: string }> {
  const { root = defaultRoot(), runtime: named, signal, onProgress } = options;
  const bytes = await readFile(file);
  const language = languageOf(importNotebook(bytes).cells);
  if ((await realpath(file)) === (await realpath(join(out, NOTEBOOK)).catch(() => "")))
    throw new NotebookError(
      "file_exists",
      "The result would replace the notebook. Name another folder.",
    );
  const names = { [language]: NOTEBOOK, html: "report.html", bundle: "bundle.zip" };
  await checkFolder(out, Object.values(names), options);

  const workspace = dirname(file);
  const { registry, runtimeFor } = await chooseRuntimes(root, named ? [named] : [], workspace);
  try {
    const runtime = await runtimeFor(language);
    if (!runtime)
      throw new NotebookError(
        "no_runtime",
        `No ${language === "r" ? "R" : "Python 3"} was found. Install one, or name it with --runtime.`,
      );
    const notebook = await openNotebook({ ...options, root, registry, workspace, runtime });
    let shown: unknown;
    notebook.subscribe(() => {
      const { batch } = notebook.progress;
      if (batch && batch !== shown) onProgress?.(batch);
      shown = batch;
    });
    const running = notebook.runFile(bytes, { signal });
    // What ran before a refusal is written too.
    const write = (): Promise<string[]> => writeDocuments(notebook, out, names, options);
    const paths = await running.then(write, write).finally(async () => {
      // No one is likely to resume a session without a name, so its variables are not saved.
      if (!options.session) await notebook.restart();
      await notebook.close();
    });
    return { ...(await running), paths, session: notebook.id, runtime };
  } finally {
    await registry.close();
  }
}
