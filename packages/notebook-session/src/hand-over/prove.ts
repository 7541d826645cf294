// Finds a small set of cells and inputs that a check accepts.
import type { JupyterOutput, Registry } from "@benchwork/runtime-registry";
import type { CodeCell } from "../record/entries.ts";
import type { History } from "../record/history.ts";
import { lacksFile } from "./causes.ts";
import { type CheckOptions, check, type Outcome, type Plan } from "./check.ts";
import { distil, lastWriters } from "./distil.ts";
import type { Inputs, Originals } from "./inputs.ts";

export interface Attempt extends Outcome, Pick<Plan, "inputs" | "files"> {
  cells: CodeCell[];
}

export interface Case {
  history: History;
  registry: Registry;
  originals: Originals;
  /** Those that ran, in the notebook's order. */
  cells: CodeCell[];
  results: Set<number>;
  /** In place of those that the cells ran in. */
  runtimes?: Plan["runtimes"];
}

export async function prove(given: Case, options: CheckOptions): Promise<Attempt> {
  const { history, registry, originals, results } = given;
  const used = given.cells.map(({ language, target }) => [language, Object(target).runtimeId]);
  const runtimes = { ...Object.fromEntries(used), ...given.runtimes };

  async function attempt(cells: CodeCell[], inputs: Inputs): Promise<Attempt> {
    const files = [...lastWriters(cells)]
      .filter(([, { number }]) => results.has(number))
      .map(([path, { number, digests }]) => ({ path, cell: number, digest: digests?.[path] }));
    const checked = cells.map((cell) => ({
      ...cell,
      status: cell.status === "ok" ? ("ok" as const) : ("error" as const),
      isResult: results.has(cell.number),
      outputs: async (): Promise<JupyterOutput[]> =>
        (await history.withOutputs(cell, cells)).jupyterOutputs,
    }));
    const plan = { registry, runtimes, cells: checked, inputs, files, stopsEarly: true };
    return { ...(await check(plan, options)), cells, inputs, files };
  }

  /** Without the inputs that no program read, which must not travel. */
  const trimmed = ({ cells, inputs, unread }: Attempt): Inputs => {
    const opened = new Set(cells.flatMap(({ effects }) => effects?.opened ?? []));
    return new Map([...inputs].filter(([path]) => opened.has(path) || !unread?.has(path)));
  };

  /** Compiled code and other programs read files unseen, so a check may be shown all to find which. */
  async function withTheirInputs(cells: CodeCell[]): Promise<Attempt> {
    const first = await attempt(cells, await originals.readBy(cells));
    const mayLackFile = lacksFile(first.shown) || cells.some(({ effects }) => !effects);
    const all = first.verdict === "differs" && mayLackFile && (await originals.all());
    const widest = all ? await attempt(cells, new Map([...all, ...first.inputs])) : first;
    if (widest.verdict !== "reproduced" || (all && !widest.unread))
      return { ...first, inputs: trimmed(first) };
    const inputs = trimmed(widest);
    if (inputs.size === widest.inputs.size) return widest;
    const narrow = await attempt(cells, inputs);
    return narrow.verdict === "reproduced" ? narrow : first;
  }

  const kept = distil(given.cells, results);
  const few = await withTheirInputs(kept);
  const whole = given.cells.slice(0, given.cells.indexOf(kept.at(-1) as CodeCell) + 1);
  if (few.verdict !== "differs" || whole.length === kept.length) return few;
  const many = await withTheirInputs(whole);
  return many.verdict === "reproduced" ? many : few;
}
