import type { Session } from "@benchwork/runtime-registry";
import {
  type AgentTool,
  CLIENT_WAIT_MS,
  RUNTIME_TOOLS,
  said,
  type ToolDefinition,
  type ToolResult,
  ToolSet,
  type ToolSetOptions,
  withText,
} from "@benchwork/runtime-registry/tools";
import type { Caller } from "../live/parts.ts";
import { DEFAULT_AGENT } from "../live/record-run.ts";
import type { Notebook } from "../notebook.ts";
import { NOTEBOOK_TOOLS, type NotebookContext } from "./definitions.ts";
import { describeRecovery, REPLAY_ADVICE } from "./describe.ts";

export { defineTool, said, type ToolDefinition } from "@benchwork/runtime-registry/tools";
export type { NotebookContext } from "./definitions.ts";
export { notebookInstructions } from "./describe.ts";

export interface NotebookToolOptions extends ToolSetOptions {
  /** The name that its cells carry. Default: `Agent`. */
  agent?: string;
  /** More tools, made with `defineTool`. They are queued, masked and recorded like the others. */
  extra?: readonly ToolDefinition<NotebookContext>[];
  /** Stops every call, those that have outlasted their answer too. */
  signal?: AbortSignal;
}

export interface NotebookToolResult extends ToolResult {
  /** The call's place in the record, by which `notebook.record` ties it to the model's reply. */
  notebookCall?: number;
}

const CUT = /\[\.\.\. \d+ characters left out \.\.\.\]/;

/** The registry's tools see a session whose changes go through the notebook's queue and record. */
function contextOf(notebook: Notebook, caller: Caller): NotebookContext {
  const { recovery } = notebook;
  let [number, isLost] = [0, false];
  const session: Session = {
    ...notebook.runtimes,
    install: (language, packages) => notebook.install(language, packages, caller),
    restart: (language) => notebook.restart(language, caller),
    switch: (language, runtime) =>
      notebook.betweenCells(() => notebook.runtimes.switch(language, runtime)),
    run: (language, code, options) =>
      notebook.run(code, {
        ...options,
        ...caller,
        language,
        onStart(given) {
          [number, isLost] = [given, notebook.variablesLost === "reopened"];
        },
      }),
  };
  const heading = (): string =>
    [
      number ? `[Cell ${number}]` : "The cell is waiting for its turn.",
      notebook.recovery && notebook.recovery !== recovery && describeRecovery(notebook.recovery),
      isLost &&
        `The variables of earlier cells were lost when the notebook last stopped. ${REPLAY_ADVICE}`,
    ]
      .filter(Boolean)
      .join("\n");
  return { notebook, caller, session, heading, root: notebook.root };
}

/** The tools for any loop, by name. Each call is on record before it runs, and again with its answer. */
export function createNotebookTools(
  notebook: Notebook,
  options: NotebookToolOptions = {},
): Record<string, AgentTool> {
  const { agent = DEFAULT_AGENT, extra = [], waitMs = CLIENT_WAIT_MS, mask } = options;
  const definitions = [...RUNTIME_TOOLS, ...NOTEBOOK_TOOLS, ...extra];
  const set = new ToolSet<NotebookContext>(definitions, { waitMs, mask });

  async function execute(
    name: string,
    input: unknown,
    cancel?: AbortSignal,
  ): Promise<NotebookToolResult> {
    let call: number;
    try {
      call = (await notebook.log({ type: "call", name, input: input ?? {}, agent })).seq;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return said(`${code}: ${message}`, { ok: false, code, error: message }, false);
    }
    const signals = [cancel, options.signal].filter((each) => each !== undefined);
    const answer = await set.call(
      name,
      input,
      ({ signal }, proceed) => proceed(contextOf(notebook, { agent, call, signal })),
      signals.length > 1 ? AbortSignal.any(signals) : signals[0],
    );
    const { number } = Object(answer.details) as { number?: number };
    const result = withText(answer, (text) =>
      [
        text,
        number && CUT.test(text) && `read_notebook with cell ${number} has all of the output.`,
        notebook.unsaved && `This is not saved yet. ${notebook.unsaved}`,
      ]
        .filter(Boolean)
        .join("\n"),
    );
    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    await notebook.log({ type: "answer", call, text, isError: !result.ok }, { hasHappened: true });
    return { ...result, notebookCall: call };
  }

  const tools = set.tools.map(({ name, description, inputSchema, readOnly }): AgentTool => {
    const run: AgentTool["execute"] = (input, given) => execute(name, input, given?.signal);
    return { name, description, inputSchema, readOnly, execute: run };
  });
  return Object.fromEntries(tools.map((tool) => [tool.name, tool]));
}
