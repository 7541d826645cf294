// Runs cells in new kernels, in a folder that holds only their inputs. Every verdict comes from here.
import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Masker } from "@benchwork/defaults/mask";
import type {
  ConfinementOptions,
  JupyterOutput,
  NotebookLanguage,
  Registry,
  Session,
} from "@benchwork/runtime-registry";
import { outputText } from "@benchwork/runtime-registry/tools";
import { digestsOf } from "../compare/files.ts";
import { type Difference, firstDifference } from "../compare/outputs.ts";
import { NotebookError } from "../errors.ts";
import type { RanResult } from "../live/kernels.ts";
import { changeOf, patienceFor } from "../live/replay.ts";
import { updated } from "../record/history.ts";
import { likelyCause, withheldIn } from "./causes.ts";
import { copyInto, type Inputs } from "./inputs.ts";
import { type Environment, environmentOf } from "./packages.ts";
import type { Finding, Proof } from "./proof.ts";
import { markUnread, unreadAmong } from "./unread.ts";

export interface CheckOptions extends ConfinementOptions {
  /** `false` leaves credentials in. Otherwise the cells run as they are handed over, masked. */
  mask?: boolean;
  /** A cell's time limit, unless it took longer before. Default: an hour. */
  timeoutMs?: number;
  signal?: AbortSignal;
  onProgress?(progress: { done: number; total: number }): void;
}

export interface CheckedCell {
  number: number;
  language: NotebookLanguage;
  code: string;
  status: "ok" | "error";
  durationMs?: number;
  /** Its outputs must be the same. Of any other cell, only the status must. */
  isResult: boolean;
  outputs(): Promise<JupyterOutput[]>;
}

export interface Plan {
  registry: Registry;
  runtimes: Partial<Record<NotebookLanguage, string>>;
  cells: CheckedCell[];
  inputs: Inputs;
  files: Proof["files"];
  /** Stop at the first cell that does not end as it did. */
  stopsEarly: boolean;
}

export interface Outcome extends Pick<Proof, "verdict" | "findings"> {
  /** The new outputs of the cells that are no results and gave others. */
  varying: Map<number, JupyterOutput[]>;
  /** Inputs that nothing read. Absent if the run stopped, or the file system does not tell. */
  unread?: Set<string>;
  /** All that the cells with findings showed. */
  shown: string;
  environments: Environment[];
}

/** `number` is the cell's place in the plan. */
type Ran = RanResult & { number: number };
type Mask = <T>(value: T) => T;

const EXCERPT_LENGTH = 600;

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "benchwork-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }).catch(() => {}));
}

export function check(plan: Plan, options: CheckOptions): Promise<Outcome> {
  const { sandbox = true, memoryMiB } = options;
  return inTemporaryFolder(async (top) => {
    const cwd = join(top, "workspace");
    await mkdir(cwd);
    for (const [path, source] of plan.inputs) await markUnread(await copyInto(cwd, path, source));
    const session = plan.registry.session(`check-${randomUUID()}`, { cwd, sandbox, memoryMiB });
    try {
      const outcome = await run(session, plan, options);
      if (!outcome.unread) return outcome;
      const unread = await unreadAmong([...plan.inputs.keys()], session, join(top, "probe"));
      return { ...outcome, unread };
    } finally {
      await session.close({ forget: true });
    }
  });
}

function unchecked(
  reason: string,
  cell?: number,
  varying: Outcome["varying"] = new Map(),
): Outcome {
  const findings = [{ cell, reason }];
  return { verdict: "not-checked", findings, varying, shown: "", environments: [] };
}

function refused(code: string, error: string, cell?: number): Outcome {
  const advice = code === "SANDBOX_UNAVAILABLE" ? " --no-sandbox checks without it." : "";
  return unchecked(error + advice, cell);
}

async function run(session: Session, plan: Plan, options: CheckOptions): Promise<Outcome> {
  const { signal, onProgress, timeoutMs = 3_600_000 } = options;
  const masked: Mask = (value) => (options.mask === false ? value : new Masker().value(value));
  const languages = [...new Set(plan.cells.map(({ language }) => language))];
  for (const language of languages) {
    const runtime = plan.runtimes[language];
    if (!runtime)
      return unchecked(`It needs ${language === "r" ? "R" : "Python"}. Name one with --runtime.`);
    const bound = await session.bind(language, runtime);
    if (!bound.ok) return refused(bound.code, `${bound.error} Name a runtime with --runtime.`);
  }

  const ran: Ran[] = [];
  for (const [done, cell] of plan.cells.entries()) {
    onProgress?.({ done, total: plan.cells.length });
    const limits = { signal, timeoutMs: patienceFor(cell, timeoutMs) };
    const result = await session.run(cell.language, masked(cell.code), limits);
    if (signal?.aborted)
      throw new NotebookError("cancelled", "The check was cancelled, and nothing was written.");
    if (result.status === "refused") return refused(result.code, result.error, cell.number);
    ran.push({ ...result, number: done });
    if (result.stateLost || (plan.stopsEarly && result.status !== cell.status)) break;
  }

  const outcome = await compare(session, plan, ran, masked);
  if (outcome.verdict === "not-checked") return outcome;
  for (const language of languages)
    outcome.environments.push(...(await environmentOf(session, language)));
  return outcome;
}

async function compare(session: Session, plan: Plan, ran: Ran[], masked: Mask): Promise<Outcome> {
  const [findings, varying] = [[] as Finding[], new Map<number, JupyterOutput[]>()];
  const code = plan.cells.map((cell) => cell.code);
  let shown = "";
  for (const [at, result] of ran.entries()) {
    const { number: cell, status, isResult, outputs } = plan.cells[at] as CheckedCell;
    const now = masked(updated(result, ran).jupyterOutputs);
    const difference = firstDifference(masked(await outputs()), now);
    if (result.status === status && !(isResult && difference)) {
      if (difference) varying.set(cell, now);
      continue;
    }
    const text = now.map((output) => outputText(output, { brief: true })).join("\n");
    const withheld = session.confinement.sandbox && withheldIn(text);
    if (withheld && findings.length === 0)
      return unchecked(`Cell ${cell} needs what the check withholds. ${withheld}`, cell, varying);
    const reason = `Cell ${cell} ${changeOf({ status }, result)}.`;
    const cause = likelyCause(masked(code.slice(0, at + 1).join("\n")), text);
    findings.push({ cell, reason, cause, ...(difference && excerpts(difference)) });
    shown += text;
  }
  const unreached = plan.cells[ran.length];
  if (unreached && findings.length === 0)
    return unchecked("The kernel ended early.", unreached.number, varying);
  const files = unreached ? [] : plan.files.filter(({ digest }) => digest);
  const digests = await digestsOf(
    session.cwd,
    files.map(({ path }) => path),
  );
  for (const { path, cell, digest } of files) {
    if (digests[path] === digest) continue;
    const what = digests[path] ? `wrote other content to ${path}` : `did not write ${path}`;
    findings.push({
      cell,
      reason: `Cell ${cell} ${what}.`,
      cause: likelyCause(code.join("\n"), ""),
    });
  }
  const verdict = findings.length === 0 ? "reproduced" : "differs";
  const unread = unreached ? undefined : new Set<string>();
  return { verdict, findings, varying, shown, unread, environments: [] };
}

/** From the line in which they part. */
function excerpts({ recorded, now }: Difference): Difference {
  let same = 0;
  while (same < recorded.length && recorded[same] === now[same]) same++;
  const start =
    recorded.length + now.length < EXCERPT_LENGTH
      ? 0
      : Math.max(recorded.lastIndexOf("\n", same - 1) + 1, same - 200);
  const cut = (text: string): string =>
    `${start > 0 ? "…" : ""}${text.slice(start, start + EXCERPT_LENGTH)}${text.length > start + EXCERPT_LENGTH ? "…" : ""}`.toWellFormed();
  return { recorded: cut(recorded), now: cut(now) };
}
