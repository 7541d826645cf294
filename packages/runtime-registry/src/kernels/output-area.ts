import { notify } from "../callbacks.ts";
import type { DisplayUpdate, JupyterOutput, MimeBundle } from "../shapes/jupyter.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import { toCellOutput, toCellOutputs } from "./cell-outputs.ts";
import type { CellOptions, JupyterCellResult } from "./contract.ts";
import type { KernelLimits } from "./limits.ts";
import type { OutputMessage } from "./messages.ts";
import { costOf, type Fit, type Limit, OutputBudget } from "./output-budget.ts";

export type Collected = Omit<JupyterCellResult, "ok" | "status" | "stateLost" | "durationMs">;

type Display = Extract<JupyterOutput, { data: MimeBundle }>;

interface Entry {
  output: JupyterOutput;
  displayId?: string;
  /** Set on a notice of a cut. */
  limit?: Limit;
  /** Kept past the limits, until a later output of its type needs the reserve. */
  inReserve?: boolean;
  /** The Output widget that would hold it in Jupyter. */
  widget?: string;
}

/** One cell's outputs, built from Jupyter's messages as a notebook builds them, within limits. */
export class OutputArea {
  readonly #language: NotebookLanguage;
  readonly #limits: KernelLimits;
  readonly #cell: CellOptions;
  readonly #updates = new Map<string, Display>();
  readonly #pages: MimeBundle[] = [];
  /** Updates and pages outlast a clear, so they are counted apart. */
  readonly #asideBudget: OutputBudget;
  #budget: OutputBudget;
  #entries: Entry[] = [];
  #widget: string | undefined;
  /** The widgets, and with `undefined` the cell, whose next output clears them first. */
  readonly #clearsNext = new Set<string | undefined>();
  #shortenedError = false;

  constructor(language: NotebookLanguage, limits: KernelLimits, cell: CellOptions = {}) {
    this.#language = language;
    this.#limits = limits;
    this.#cell = cell;
    this.#budget = new OutputBudget(limits);
    this.#asideBudget = new OutputBudget(limits);
  }

  /** The latest output was cut. */
  get isCutting(): boolean {
    return this.#entries.at(-1)?.limit !== undefined;
  }

  receive(message: OutputMessage): void {
    if (message.type === "clear_output") {
      this.#clearsNext.add(this.#widget);
      if (message.wait) return;
      this.#clear();
      this.#announce();
    } else if (message.type === "stream") {
      this.#add({ output_type: "stream", name: message.name, text: message.text });
    } else if (message.type === "error") {
      const { type: output_type, ...error } = message;
      this.#add({ output_type, ...error }, { vital: true });
    } else if (message.type === "page") {
      const page = this.#setAside({
        output_type: "display_data",
        data: message.data,
        metadata: {},
      });
      if (page) this.#pages.push(page.data);
    } else {
      const { type, data, metadata, transient, final } = message;
      const displayId = transient?.display_id;
      const display: Display = { output_type: "display_data", data, metadata };
      // Showing an id again also refreshes its earlier displays.
      if (displayId !== undefined) this.#update(displayId, display);
      if (type === "display_data") this.#add(display, { displayId, vital: final });
      if (type !== "execute_result") return;
      const execution_count = this.#cell.executionCount ?? null;
      this.#add({ output_type: type, execution_count, data, metadata }, { displayId, vital: true });
    }
  }

  /** Adds an error of the kernel's own, as opposed to one that the cell raised. */
  fail(ename: string, evalue: string): void {
    this.receive({ type: "error", ename, evalue, traceback: [`${ename}: ${evalue}`] });
  }

  /** What follows is shown in the cell, but a clear takes only what this widget captured. */
  capture(widget: string | undefined): void {
    this.#widget = widget;
  }

  /** Says in place that output was left out. */
  cut(limit: Limit): void {
    // Only notices since the last output that was kept count, so that a flood leaves one.
    for (let index = this.#entries.length - 1; this.#entries[index]?.limit; index--)
      if (this.#entries[index]?.limit === limit) return;
    this.#entries.push({ output: this.#budget.notice(limit), limit, widget: this.#widget });
    this.#announce();
  }

  collect(): Collected {
    const jupyterOutputs = this.#entries.map(({ output }) => output);
    const positions = new Map<string, number[]>();
    for (const [index, { displayId: id }] of this.#entries.entries())
      if (id !== undefined) positions.get(id)?.push(index) ?? positions.set(id, [index]);
    const displayUpdates = [...this.#updates].map(
      ([displayId, { data, metadata }]): DisplayUpdate => ({ displayId, data, metadata }),
    );
    return {
      jupyterOutputs,
      outputs: toCellOutputs(jupyterOutputs, this.#language),
      truncated: this.#shortenedError || this.#entries.some(({ limit }) => limit),
      ...(positions.size > 0 && { displayIds: Object.fromEntries(positions) }),
      ...(displayUpdates.length > 0 && { displayUpdates }),
      ...(this.#pages.length > 0 && { pages: this.#pages }),
    };
  }

  #add(
    output: JupyterOutput,
    { displayId, vital }: { displayId?: string; vital?: boolean } = {},
  ): void {
    const widget = this.#widget;
    if (this.#clearsNext.has(widget)) this.#clear();
    const last = this.#entries.at(-1);
    const earlierText = last?.widget === widget ? textBefore(output, last?.output) : undefined;
    let fit: Fit = this.#budget.fit(output, earlierText !== undefined);
    const inReserve = vital && fit.limit !== undefined;
    if (inReserve) {
      this.#freeReserve(output, fit);
      fit = this.#budget.fitInReserve(output);
    }
    const { kept, limit } = fit;
    if (kept) {
      const cost = costOf(kept);
      if (last && earlierText !== undefined && kept.output_type === "stream") {
        last.output = { ...kept, text: earlierText + kept.text };
        cost.maxOutputs = 0;
      } else this.#entries.push({ output: kept, displayId, inReserve, widget });
      // A stream that was cut stays shut, even if the next piece would fit the last few bytes.
      if (limit && kept.output_type === "stream") cost.maxTextBytes = Infinity;
      this.#budget.spend(cost);
      this.#shortenedError ||= kept.output_type === "error" && kept !== output;
      this.#announce();
      const piece = this.#cell.onOutput && toCellOutput(kept, this.#language);
      if (piece) notify(this.#cell.onOutput, piece);
    }
    if (limit) this.cut(limit);
  }

  #freeReserve({ output_type }: JupyterOutput, { limit = "maxOutputs" }: Fit): void {
    const index = this.#entries.findLastIndex(
      ({ inReserve, output }) => inReserve && output.output_type === output_type,
    );
    if (index === -1) return;
    const [, ...later] = this.#entries.splice(index);
    this.cut(limit);
    // Notices that now meet are merged, or a loop of values would pile them up.
    for (const entry of later) entry.limit ? this.cut(entry.limit) : this.#entries.push(entry);
  }

  #update(displayId: string, display: Display): void {
    const earlier = this.#updates.get(displayId);
    if (earlier) this.#asideBudget.spend(costOf(earlier), -1);
    this.#updates.delete(displayId);
    const update = this.#setAside(display);
    if (update) this.#updates.set(displayId, update);

    const shown = this.#entries.filter((entry) => entry.displayId === displayId);
    for (const entry of shown) {
      const { data, metadata } = display;
      this.#budget.spend(costOf(entry.output), -1);
      const { kept, limit } = this.#budget.fit({ ...(entry.output as Display), data, metadata });
      entry.output = kept ?? entry.output;
      this.#budget.spend(costOf(entry.output));
      if (limit) this.cut(limit);
    }
    if (shown.length > 0) this.#announce();
  }

  #setAside(display: Display): Display | undefined {
    const { kept, limit } = this.#asideBudget.fit(display);
    if (kept) this.#asideBudget.spend(costOf(kept));
    if (limit) this.cut(limit);
    return kept as Display | undefined;
  }

  #clear(): void {
    const cleared = this.#widget;
    this.#entries = cleared ? this.#entries.filter(({ widget }) => widget !== cleared) : [];
    this.#budget = new OutputBudget(this.#limits);
    for (const { output, limit } of this.#entries) if (!limit) this.#budget.spend(costOf(output));
    this.#shortenedError &&= this.#entries.some(({ output }) => output.output_type === "error");
    this.#clearsNext.delete(cleared);
  }

  #announce(): void {
    const listener = this.#cell.onJupyterOutputs;
    if (!listener) return;
    const outputs = this.#entries.map(({ output }) => output);
    notify(listener, outputs);
  }
}

/** The text so far, where `output` continues the stream that `last` is. */
function textBefore(output: JupyterOutput, last: JupyterOutput | undefined): string | undefined {
  const continues =
    output.output_type === "stream" && last?.output_type === "stream" && last.name === output.name;
  return continues ? last.text : undefined;
}
