import { setTimeout as sleep } from "node:timers/promises";
import { Masker } from "@benchwork/defaults/mask";
import pLimit from "p-limit";
import * as z from "zod";
import { onAbort } from "../../callbacks.ts";
import { parseArgument, refusalOf, throwIfAborted } from "../../errors.ts";
import { type ModelResult, refusalResult, textResult, withText } from "./model-result.ts";

export interface ToolResult extends ModelResult {
  /** For the host: what the session's method returned, whole, with its receipt. */
  details: unknown;
  /** How many credentials were masked in `content`, if any were. */
  masked?: number;
}

export interface CallControls {
  signal: AbortSignal;
  /** Gives the way to say how far the work has come, in case it outlasts the wait. */
  showProgress(describe: () => string): void;
  /** Every result is masked. Call this before you cut text, or half a key could be left. */
  mask<T>(value: T): T;
}

export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: z.ZodObject;
  /** It changes nothing. */
  readOnly: boolean;
}

export interface ToolDefinition<Context> extends ToolDescription {
  run(input: never, context: Context & CallControls): Promise<ToolResult>;
}

export interface ToolSetOptions {
  /** A call that takes longer answers with its progress and goes on. `wait_for_cell` gets its end. */
  waitMs?: number;
  /** `false` lets credentials in results reach the model. */
  mask?: boolean;
}

type Around<Context> = (
  call: { name: string; input: Record<string, unknown>; signal: AbortSignal },
  proceed: (context: Context) => Promise<ToolResult>,
) => Promise<ToolResult>;

/** Under the 60 s after which most MCP clients give up on a call. */
export const CLIENT_WAIT_MS = 45_000;

export function defineTool<Context, Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (
    input: z.output<z.ZodObject<Shape>>,
    context: Context & CallControls,
  ) => Promise<ToolResult>,
): ToolDefinition<Context> {
  const readOnly = /^(list|read|wait)_/.test(name);
  return { name, description, inputSchema: z.object(shape), readOnly, run };
}

export const said = (text: string, details: unknown = {}, ok = true): ToolResult => ({
  ...textResult(text, ok),
  details,
});

/** A host's error keeps its own code. A failed system call is a SYSTEM_ERROR, as everywhere. */
function failure(error: unknown): ToolResult {
  const { code, syscall } = Object(error) as NodeJS.ErrnoException;
  const details = { ...refusalOf(error), ...(typeof code === "string" && !syscall && { code }) };
  return { ...refusalResult(details), details };
}

const cell = z.int().optional().describe("Default: the one that is running");
const WAITING_TOOLS: ToolDescription[] = [
  {
    name: "wait_for_cell",
    description: "Wait for the cell, or other call, that is still running, and get its output.",
    inputSchema: z.object({ cell }),
    readOnly: true,
  },
  {
    name: "interrupt",
    description: "Stop the cell, or other call, that is still running. Variables are kept.",
    inputSchema: z.object({ cell }),
    readOnly: false,
  },
];

interface Work {
  result: Promise<ToolResult>;
  stop: AbortController;
  describe(): string;
}

/** Runs calls in the order in which they come, and answers each in time. */
export class ToolSet<Context> {
  readonly tools: readonly ToolDescription[];
  readonly #definitions: readonly ToolDefinition<Context>[];
  readonly #options: ToolSetOptions;
  /** Models send several calls at once, and mean them in order. */
  readonly #inOrder = pLimit(1);
  readonly #masker = new Masker();
  readonly #mask = <T>(value: T): T =>
    this.#options.mask === false ? value : this.#masker.value(value);
  /** The latest call, until the model has been told how it ended. */
  #open: Work | undefined;

  constructor(definitions: readonly ToolDefinition<Context>[], options: ToolSetOptions) {
    this.tools = [...definitions, ...(options.waitMs === undefined ? [] : WAITING_TOOLS)];
    this.#definitions = definitions;
    this.#options = options;
  }

  /** Checks the input, and never rejects. */
  async call(
    name: string,
    input: unknown,
    around: Around<Context>,
    signal?: AbortSignal,
  ): Promise<ToolResult> {
    const deadline = performance.now() + (this.#options.waitMs ?? Infinity);
    if (name === "interrupt") this.#open?.stop.abort();
    const result = await this.#inOrder(async () => {
      throwIfAborted(signal);
      const earlier = await this.#settle(deadline);
      const tool = this.#definitions.find((each) => each.name === name);
      if (!tool) return earlier ?? said("Nothing is running.");
      if (earlier && this.#open)
        return withText(
          { ...earlier, ok: false },
          (text) => `Not done yet, as an earlier call is running.\n${text}`,
        );
      this.#open = start(tool, input, around, signal, this.#mask);
      const own = (await this.#settle(deadline)) as ToolResult;
      if (!earlier) return own;
      const [before] = earlier.content;
      const ending = before?.type === "text" ? before.text : "";
      return withText(
        own,
        (text) => `The earlier call has ended:\n${ending}\n\nThis call:\n${text}`,
      );
    }).catch(failure);
    const shown = withText(result, this.#mask);
    const masked = this.#masker.count;
    this.#masker.count = 0;
    return masked === 0 ? shown : { ...shown, masked };
  }

  /** The open call's result, or at the deadline its progress. */
  async #settle(deadline: number): Promise<ToolResult | undefined> {
    const work = this.#open;
    if (!work) return undefined;
    const timer = new AbortController();
    // A call that waited for others still gets a moment of its own.
    const left = Math.max(deadline - performance.now(), (this.#options.waitMs ?? 0) / 20);
    const late = left === Infinity ? [] : [sleep(left, undefined, timer).catch(() => {})];
    const result = await Promise.race([work.result, ...late]);
    timer.abort();
    if (!result) {
      const advice = "Still running. Call wait_for_cell for the rest, or interrupt to stop it.";
      return said(`${work.describe()}\n${advice}`.trimStart(), { status: "running" });
    }
    this.#open = undefined;
    return result;
  }
}

function start<Context>(
  { name, inputSchema, run }: ToolDefinition<Context>,
  input: unknown,
  around: Around<Context>,
  cancel: AbortSignal | undefined,
  mask: CallControls["mask"],
): Work {
  const stop = new AbortController();
  const { signal } = stop;
  const stopListening = onAbort(cancel, () => stop.abort());
  let describe = (): string => "";
  const showProgress = (given: () => string): void => {
    describe = given;
  };
  const call = async (): Promise<ToolResult> => {
    const data = parseArgument(inputSchema, input ?? {});
    return around({ name, input: data, signal }, async (context) => {
      // The call may have been cancelled while it waited in the host's queue.
      throwIfAborted(signal);
      return run(data as never, { ...context, signal, showProgress, mask });
    });
  };
  return { result: call().catch(failure).finally(stopListening), stop, describe: () => describe() };
}
