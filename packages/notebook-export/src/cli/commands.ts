import { dirname, parse } from "node:path";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import yoctoSpinner from "yocto-spinner";
import { verifyBundle } from "../bundle/verify.ts";
import { NotebookExportError, quote } from "../errors.ts";
import { type ExportStream, streamHistory } from "../export.ts";
import type { ExportWarning } from "../formats/document.ts";
import { jupyterJson, numberChange, sortKeys } from "../formats/jupyter-json.ts";
import { branchCounter } from "../history/projection.ts";
import type { History } from "../history/records.ts";
import { isOfSession, toStore } from "../history/store.ts";
import { importNotebook } from "../import.ts";
import { fileStem, type PackageLists, resolveFormat } from "../options.ts";
import { validateNotebook } from "../validate.ts";
import {
  figuresIn,
  folderReader,
  MAX_FILE_BYTES,
  readInput,
  readJson,
  resolveOutput,
  writeOutput,
} from "./files.ts";

const MAX_PRINTED_WARNINGS = 20;

interface JsonFlag {
  json?: boolean;
}

interface ExportFlags extends JsonFlag {
  format: string;
  branch?: string;
  out?: string;
  figures?: string;
  outputs: boolean;
  mask: boolean;
  foldCode?: boolean;
  force?: boolean;
  namespace?: string;
  producer?: string;
  report?: boolean;
  inputs?: string;
  packages?: string;
  plotly?: string;
}

interface ImportFlags extends JsonFlag {
  out?: string;
  session?: string;
  force?: boolean;
}

type ShowProgress = (text: string) => Promise<void>;

export async function exportCommand(path: string, flags: ExportFlags): Promise<void> {
  const { stream, out, imported } = await withProgress(`Reading ${path}`, async (show) => {
    const { inputs, packages, plotly } = flags;
    const readCited = inputs === undefined ? undefined : await folderReader(inputs);
    const { history, warnings: imported, folder } = await readHistory(path);
    const figures = flags.figures ?? folder;
    const stream = await streamHistory(history, {
      report: flags.report,
      loadInput: readCited && (({ name }) => readCited(name)),
      packages: packages === undefined ? undefined : ((await readJson(packages)) as PackageLists),
      plotlyScript:
        plotly === undefined
          ? undefined
          : async () => String(await readInput(plotly, MAX_FILE_BYTES)),
      format: flags.format,
      branchId: flags.branch,
      outputs: flags.outputs,
      mask: flags.mask,
      foldCode: flags.foldCode,
      producer: { namespace: flags.namespace, name: flags.producer },
      loadFigure: figures === undefined ? undefined : await figuresIn(figures),
    });
    if (flags.out === "-") return { stream, out: "-", imported };
    const out = await resolveOutput(flags.out ?? ".", stream.filename, path);
    await writeOutput(out, withSizeShown(stream, show), flags.force || out === flags.out);
    return { stream, out, imported };
  });
  if (out === "-") await pipeline(stream, process.stdout, { end: false });
  const descriptor = stream.descriptor();
  const warnings = [...idleFlags(flags), ...imported, ...descriptor.warnings];
  if (out !== "-") print(flags, { path: out, ...descriptor, warnings }, [out]);
  printWarnings(warnings);
  const { masked } = descriptor;
  if (masked > 0) console.error(`masked ${masked} credential(s); --no-mask leaves them in`);
}

function idleFlags(flags: ExportFlags): ExportWarning[] {
  const format = resolveFormat(flags.format);
  const isBundle = format === "bundle";
  const applies = {
    report: isBundle,
    inputs: isBundle,
    packages: isBundle,
    plotly: format === "html" || (isBundle && flags.report),
  };
  return (Object.keys(applies) as (keyof typeof applies)[])
    .filter((flag) => flags[flag] !== undefined && !applies[flag])
    .map((flag) => ({ code: "unknown_option", detail: `--${flag} does not apply to ${format}` }));
}

export async function importCommand(path: string, flags: ImportFlags): Promise<void> {
  const { warnings, ...history } = await withProgress(`Reading ${path}`, async () =>
    importNotebook(await readJson(path), { sessionId: flags.session ?? sessionIdOf(path) }),
  );
  const json = jupyterJson(sortKeys(history), 0, () => warnings.push({ code: "lone_surrogate" }));
  const text = `${json}\n`;
  const change = numberChange(history);
  if (change) warnings.push({ code: "output_rewritten", detail: change });
  printWarnings(warnings);
  if (flags.out === "-") return pipeline([text], process.stdout, { end: false });
  const out = await resolveOutput(
    flags.out ?? ".",
    `${fileStem(history.sessionId)}.history.json`,
    path,
  );
  await writeOutput(out, text, flags.force || out === flags.out);
  const { sessionId, cells } = history;
  print(flags, { path: out, sessionId, cells: cells.length, warnings }, [out]);
}

/** A notebook stands for the history that it imports as. Its images are in its `folder`. */
async function readHistory(
  path: string,
): Promise<{ history: History; warnings: ExportWarning[]; folder?: string }> {
  const json = await readJson(path);
  const isNotebook =
    typeof json === "object" && json && "nbformat" in json && !("sessionId" in json);
  if (!isNotebook) return { history: json as History, warnings: [] };
  const { warnings, ...history } = importNotebook(json, { sessionId: sessionIdOf(path) });
  return { history, warnings, folder: path === "-" ? undefined : dirname(path) };
}

function sessionIdOf(path: string): string | undefined {
  const { name } = parse(path);
  return /[\p{L}\p{N}]/u.test(name) ? name.normalize() : undefined;
}

export async function branchesCommand(path: string, flags: JsonFlag): Promise<void> {
  const branches = await withProgress(`Reading ${path}`, async () => {
    const { history } = await readHistory(path);
    const store = toStore(history);
    const count = branchCounter(store);
    const recorded = history.branches?.filter((branch) => isOfSession(branch, store.sessionId));
    const rows = [];
    for (const id of new Set([store.sessionId, ...(recorded ?? []).map((branch) => branch.id)])) {
      const headId = (await store.getBranch(id))?.headId ?? null;
      const shown = await count(id).catch(asFailure);
      rows.push({ ok: !("error" in shown), id, headId, ...shown });
    }
    return rows;
  });
  const lines = branches.map((branch) =>
    "error" in branch
      ? `${branch.id}\t${branch.error.code}: ${branch.error.message}`
      : `${branch.id}\t${branch.cells} cells\t${branch.messages} messages\thead ${branch.headId ?? "none"}`,
  );
  print(flags, branches, lines);
  for (const branch of branches) if ("error" in branch) fail(branch.error);
}

export async function validateCommand(paths: string[], flags: JsonFlag): Promise<void> {
  const verdicts = [];
  for (const file of paths) {
    const verdict = await withProgress(`Checking ${file}`, async () =>
      validateNotebook(await readJson(file)),
    ).catch((error: unknown) => {
      const { message } = asFailure(error).error;
      return { ok: false, issues: [{ path: "$", message }] };
    });
    verdicts.push({ file, ...verdict });
  }
  const lines = verdicts.flatMap(({ file, ok, issues }) =>
    ok ? `${file}: valid` : issues.map(({ path, message }) => `${file}: ${path}: ${message}`),
  );
  print(flags, verdicts, lines);
  const invalid = verdicts.filter((verdict) => !verdict.ok).length;
  if (invalid) fail({ code: "invalid_notebook", message: `${invalid} of ${paths.length} failed` });
}

export async function verifyCommand(path: string, flags: JsonFlag): Promise<void> {
  const verdict = await withProgress(`Checking ${path}`, async () =>
    verifyBundle(await readInput(path, MAX_FILE_BYTES)),
  );
  const lines = verdict.issues.map(({ code, name }) => `${path}: ${quote(name)} is ${code}`);
  print(flags, verdict, verdict.ok ? [`${path}: valid`] : lines);
  if (!verdict.ok) fail({ code: "invalid_bundle", message: "it does not match its manifest" });
}

interface Failure {
  code: string;
  message: string;
}

/** Accepts this package's errors and the file system's. Anything else is a bug, and is thrown. */
export function asFailure(error: unknown): { error: Failure } {
  if (!(error instanceof NotebookExportError || (error instanceof Error && "syscall" in error))) {
    throw error;
  }
  const code = String("code" in error && error.code);
  return { error: { code, message: error.message.replace(`${code}: `, "") } };
}

export function fail({ code, message }: Failure): void {
  console.error(`notebook-export: ${code}: ${message}`);
  process.exitCode = 1;
}

function print(flags: JsonFlag, json: unknown, lines: string[]): void {
  console.log(flags.json ? JSON.stringify(json, null, 2) : lines.map(printable).join("\n"));
}

/** Names come from the file, so their control characters must not reach the terminal. */
function printable(line: string): string {
  return line.replace(/[^\P{Cc}\t]/gu, "\uFFFD");
}

function printWarnings(warnings: readonly ExportWarning[]): void {
  for (const { code, cellId, detail } of warnings.slice(0, MAX_PRINTED_WARNINGS)) {
    const place = cellId === undefined ? "" : ` in cell ${quote(cellId)}`;
    console.error(`warning: ${code}${place}${detail ? `: ${printable(detail)}` : ""}`);
  }
  const more = warnings.length - MAX_PRINTED_WARNINGS;
  if (more > 0) console.error(`warning: ${more} more; --json lists them all`);
}

async function* withSizeShown(
  stream: ExportStream,
  show: ShowProgress,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of stream) {
    yield chunk;
    size += chunk.length;
    await show(`Writing ${stream.filename}: ${Math.round(size / 1e6)} MB`);
  }
}

async function withProgress<T>(text: string, work: (show: ShowProgress) => Promise<T>): Promise<T> {
  const spinner = process.stderr.isTTY ? yoctoSpinner({ text }).start() : undefined;
  try {
    return await work(async (update) => {
      if (!spinner || spinner.text === update) return;
      spinner.text = update;
      await setImmediate();
    });
  } finally {
    spinner?.stop();
  }
}
