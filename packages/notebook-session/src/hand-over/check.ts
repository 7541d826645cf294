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
import { endingOf, patienceFor } from "../live/replay.ts";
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

async function run(session: Session, plan: Plan, options: CheckOptions): Promise<Outcome> {
  const { signal, onProgress, timeoutMs = 3_600_000 } = options;
  const masker = new Masker();
  const masked = <T>(value: T): T => (options.mask === false ? value : masker.value(value));
  const outcome: Outcome = {
    verdict: "differs",
    findings: [],
    varying: new Map(),
    shown: "",
    environments: [],
  };
  const unchecked = (finding: Finding): Outcome => ({
    ...outcome,
    verdict: "not-checked",
    findings: [finding],
  });
  const refused = ({ code, error }: { code: string; error: string }, cell?: number): Outcome =>
    unchecked({
      cell,
      reason: code === "SANDBOX_UNAVAILABLE" ? `${error} --no-sandbox checks without it.` : error,
    });

  const languages = [...new Set(plan.cells.map(({ language }) => language))];
  for (const language of languages) {
    const runtime = plan.runtimes[language];
    if (!runtime)
      return unchecked({
        reason: `It needs ${language === "r" ? "R" : "Python"}. Name one with --runtime.`,
      });
    const bound = await session.bind(language, runtime);
    if (!bound.ok)
      return refused({ ...bound, error: `${bound.error} Name a runtime with --runtime.` });
  }

  const ran: (RanResult & { number: number })[] = [];
  for (const [done, cell] of plan.cells.entries()) {
    onProgress?.({ done, total: plan.cells.length });
    const result = await session.run(cell.language, masked(cell.code), {
      signal,
      timeoutMs: patienceFor(cell, timeoutMs),
    });
    if (signal?.aborted)
      throw new NotebookError("cancelled", "The check was cancelled, and nothing was written.");
    if (result.status === "refused") return refused(result, cell.number);
    ran.push({ ...result, number: done });
    if (result.stateLost || (plan.stopsEarly && result.status !== cell.status)) break;
  }

  for (const [at, result] of ran.entries()) {
    const { number, status, isResult, outputs } = plan.cells[at] as CheckedCell;
    const now = masked(updated(result, ran).jupyterOutputs);
    const difference = firstDifference(masked(await outputs()), now);
    if (result.status === status && !difference) continue;
    if (result.status === status && !isResult) {
      outcome.varying.set(number, now);
      continue;
    }
    const shown = now.map((output) => outputText(output, { brief: true })).join("\n");
    const withheld = session.confinement.sandbox && withheldIn(shown);
    if (withheld && outcome.findings.length === 0)
      return unchecked({
        cell: number,
        reason: `Cell ${number} needs what the check withholds. ${withheld}`,
      });
    const what =
      result.status === status
        ? "gave other output"
        : `${endingOf({ status })} before, and ${endingOf(result)} now`;
    const cause = likelyCause(
      masked(
        plan.cells
          .slice(0, at + 1)
          .map(({ code }) => code)
          .join("\n"),
      ),
      shown,
    );
    outcome.findings.push({
      cell: number,
      reason: `Cell ${number} ${what}.`,
      cause,
      ...(difference && excerpts(difference)),
    });
    outcome.shown += shown;
  }
  const unreached = plan.cells[ran.length];
  if (unreached && outcome.findings.length === 0)
    return unchecked({ cell: unreached.number, reason: "The kernel ended early." });
  if (!unreached) {
    outcome.unread = new Set();
    const digests = await digestsOf(
      session.cwd,
      plan.files.filter(({ digest }) => digest).map(({ path }) => path),
    );
    const code = plan.cells.map((cell) => cell.code).join("\n");
    for (const { path, cell, digest } of plan.files) {
      if (!digest || digests[path] === digest) continue;
      const what = digests[path] ? `wrote other content to ${path}` : `did not write ${path}`;
      outcome.findings.push({
        cell,
        reason: `Cell ${cell} ${what}.`,
        cause: likelyCause(code, ""),
      });
    }
  }
  for (const language of languages)
    outcome.environments.push(...(await environmentOf(session, language)));
  return { ...outcome, verdict: outcome.findings.length === 0 ? "reproduced" : "differs" };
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
