import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { writeWhole } from "@benchwork/defaults/write-whole";
import { confinementFrom, type SandboxFlags } from "@benchwork/runtime-registry/flags";
import { exportBranch } from "../documents/export.ts";
import { streamTrajectory } from "../documents/trajectory.ts";
import { NotebookError } from "../errors.ts";
import { handOver } from "../hand-over/hand-over.ts";
import { describeProof, type Proof } from "../hand-over/proof.ts";
import { verify } from "../hand-over/verify.ts";
import { describeWarning } from "../live/notebook-file.ts";
import { listSessions, openNotebook, storeIn } from "../open.ts";
import { isRepeatable } from "../record/entries.ts";
import { History } from "../record/history.ts";
import { runNotebookFile } from "../run-file.ts";
import { chooseRuntimes } from "../runtimes.ts";
import { printable, remark, stopSignal, withProgress } from "./terminal.ts";

export interface Flags extends SandboxFlags {
  root: string;
  json?: boolean;
  mask: boolean;
  force?: boolean;
  workspace?: string;
  session?: string;
  runtime?: string[];
  out?: string;
  format?: string;
  branch?: string;
  cell?: number[];
}

const print = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

/** Takes no lock, so it works while an agent has the session open. */
async function readSession(root: string, name: string | undefined): Promise<History> {
  const store = storeIn(root);
  const named = name ? await new History(store, name.trim().normalize()).load() : undefined;
  if (named?.entries.length) return named;
  const sessions = await listSessions(store);
  // A client starts the server for every conversation, so many sessions stay empty.
  const newest = sessions.find(({ cells }) => cells > 0) ?? sessions[0];
  if (!name && newest) return new History(store, newest.id).load();
  const newestIds = sessions.slice(0, 10).map(({ id }) => id);
  const message = newest
    ? `There is no session "${name}". The newest are: ${newestIds.join(", ")}.`
    : `There is no session in ${root}.`;
  throw new NotebookError("unknown_session", message);
}

export async function mcp(flags: Flags): Promise<void> {
  const { root, session, workspace, runtime, mask } = flags;
  const signal = stopSignal();
  const earlier =
    session && workspace && (await new History(storeIn(root), session).load()).settings.workspace;
  if (earlier && existsSync(earlier) && resolve(workspace) !== earlier)
    throw new NotebookError(
      "other_workspace",
      `The session "${session}" works in ${earlier}. Name another session for ${workspace}.`,
    );
  const options = { root, session, workspace, runtime, ...confinementFrom(flags) };
  const notebook = await openNotebook(options).catch((error) => {
    if (error.code === "SANDBOX_UNAVAILABLE")
      error.message += " --no-sandbox runs cells without it.";
    throw error;
  });
  const { notebookService, serveMcp } = await import("../agent/mcp.ts");
  remark(`Recording the session ${notebook.id}, in ${notebook.workspace}.`);
  await serveMcp(notebookService(notebook, { mask }), signal);
  await notebook.close({
    forget: !session && notebook.history.entries.every(({ type }) => type === "settings"),
  });
}

export async function sessions({ root, json }: Flags): Promise<void> {
  const all = await listSessions(storeIn(root));
  if (json) return print(all);
  if (all.length === 0) return remark(`There is no session in ${root}.`);
  const width = Math.max(...all.map(({ id }) => id.length));
  for (const { id, updatedAt, cells, workspace, error } of all) {
    const facts = `${updatedAt.slice(0, 16)}Z  ${`${cells}`.padStart(4)} cells  ${workspace}`;
    console.log(printable(`${id.padEnd(width)}  ${error ?? facts}`));
  }
}

export async function exportSession(name: string | undefined, flags: Flags): Promise<void> {
  const { format, branch: branchId, mask, out, force } = flags;
  const history = await readSession(flags.root, name);
  const stream =
    format?.toLowerCase() === "atif"
      ? undefined
      : await exportBranch(history, { format, branchId, mask });
  const content = stream ?? streamTrajectory(history, { mask });
  if (out === "-") await pipeline(content, process.stdout, { end: false });
  else {
    const filename = stream?.filename ?? `${history.id.replace(/[^\p{L}\p{N}_-]/gu, "")}.atif.json`;
    const path = out && existsSync(join(out, "./")) ? join(out, filename) : (out ?? filename);
    // Naming an earlier export asks for it to be replaced. Naming another file may be a slip.
    const isEarlier =
      path === out &&
      statSync(path, { throwIfNoEntry: false })?.isFile() &&
      /benchwork/i.test(await readFile(path, "latin1"));
    const message = `${path} is there already, with other content. --force replaces it.`;
    const keeps = (): Error => new NotebookError("file_exists", message);
    await writeWhole(path, content, force || isEarlier ? {} : { keeps });
    console.log(path);
  }
  const { warnings = [], masked = 0 } = stream?.descriptor() ?? {};
  for (const warning of warnings) remark(`Warning: ${describeWarning(warning)}`);
  if (masked > 0) remark(`Credentials masked: ${masked}`);
}

export async function run(file: string, flags: Flags & { out: string }): Promise<void> {
  const onWarning = (text: string): void => remark(`Warning: ${text}`);
  const report = await withProgress("Running", (controls) =>
    runNotebookFile(file, flags.out, {
      ...flags,
      runtime: flags.runtime?.at(-1),
      onWarning,
      ...controls,
    }),
  );
  report.warnings.forEach(onWarning);
  remark(
    `Session ${report.session}. Code cells run: ${report.ran}. Failed: ${report.failed.join(", ") || "none"}.`,
  );
  if (flags.json) print(report);
  else console.log(report.paths.join("\n"));
  if (report.notReached > 0)
    throw new NotebookError("cancelled", `${report.notReached} cells did not get their turn.`);
}

function conclude(proof: Proof, { json }: Flags): void {
  if (json) print(proof);
  else console.log(printable(`${proof.verdict}: ${describeProof(proof).join("\n")}`));
  if (proof.verdict !== "reproduced") process.exitCode = 1;
}

export async function handOverSession(
  name: string | undefined,
  flags: Flags & { out: string },
): Promise<void> {
  const { root, runtime = [], cell: cells, mask, force } = flags;
  const history = await readSession(root, name);
  const { workspace = ".", runtimeSession = history.id } = history.settings;
  const { registry, named } = await chooseRuntimes(root, runtime, workspace);
  try {
    // `run` enables its runtime only for that run. The check may use it too, unless it was disabled.
    const disabled = Object.values(await registry.enablement()).flatMap(({ enabled }) =>
      Object.keys(enabled).filter((id) => !enabled[id]),
    );
    const used = new Set(
      history.branch.cells.filter(isRepeatable).map(({ target }) => Object(target).runtimeId),
    );
    for (const id of used) if (!disabled.includes(id)) await registry.enable(id).catch(() => {});
    const runtimes = Object.fromEntries(named.map(({ language, envId }) => [language, envId]));
    const session = registry.session(runtimeSession, { cwd: workspace });
    const options = { cells, mask, force, runtimes, ...confinementFrom(flags) };
    const { paths, ...proof } = await withProgress("Checking", (controls) =>
      handOver(history, { registry, runtimes: session }, flags.out, { ...options, ...controls }),
    );
    conclude(proof, flags);
    remark(`Written: ${paths.join(", ")}`);
  } finally {
    await registry.close();
  }
}

export async function verifyFile(file: string, flags: Flags): Promise<void> {
  const { root, runtime = [], mask } = flags;
  const { registry, runtimeFor } = await chooseRuntimes(root, runtime, dirname(resolve(file)));
  const options = { registry, runtimeFor, mask, ...confinementFrom(flags) };
  const proof = withProgress("Checking", (controls) => verify(file, { ...options, ...controls }));
  conclude(await proof.finally(() => registry.close()), flags);
}
