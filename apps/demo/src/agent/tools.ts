// A session's commands as tools, for the built-in agent and for MCP alike.

import { stripVTControlCharacters } from "node:util";
import type { Session as RegistrySession } from "@benchwork/runtime-registry";
import { type AgentTool, createTools, type ModelResult } from "@benchwork/runtime-registry/tools";
import * as z from "zod";
import type { Caller } from "../session/caller.ts";
import { COMMANDS, type CommandName, type InputOf, type ResultOf } from "../session/commands.ts";
import type { RanResult } from "../session/kernels.ts";
import { textOf } from "../session/outputs.ts";
import type { SessionService } from "../session/service.ts";
import type { Session } from "../session/session.ts";
import { cellsView, notebookView } from "../session/view.ts";
import { outcomeOf } from "../store/records.ts";
import type { Step } from "./step.ts";

const LISTED_CELLS = 15;
const LISTED_LENGTH = 1200;

export interface NotebookTool extends Pick<AgentTool, "name" | "description" | "inputSchema"> {
  /** Records its result in the step. A failure is a result too. */
  call(input: unknown, step: Step, callId: string, limits: Caller): Promise<ModelResult>;
}

type Act = <Name extends CommandName>(name: Name, input: InputOf<Name>) => Promise<ResultOf<Name>>;
type Work<Input> = (input: Input, act: Act, caller: Caller) => Promise<ModelResult>;

const say = (text: string, ok = true): ModelResult => ({ ok, content: [{ type: "text", text }] });
const textIn = ({ content }: ModelResult): string =>
  content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");

/** The methods with which the registry's tools change a session, as commands. */
function throughCommands(act: Act): Partial<RegistrySession> {
  const use: RegistrySession["bind"] = (language, runtimeId) =>
    act("useRuntime", { language, runtimeId });
  return {
    bind: use,
    switch: use,
    restart: (language) => act("restart", { language }),
    install: (language, packages) => act("install", { language, packages }),
    async run(language, code, { timeoutMs } = {}) {
      const cell = { language, code, timeoutMs: timeoutMs && Math.ceil(timeoutMs) };
      return (await act("addCell", cell)).result as RanResult;
    },
  };
}

async function describeNotebook(session: Session): Promise<string> {
  const { branchId, branches, checkpoints, revisions, variablesLost } = await notebookView(session);
  const clip = (text: string): string =>
    text.length > LISTED_LENGTH ? `${text.slice(0, LISTED_LENGTH).toWellFormed()} [cut]` : text;
  const cells = await cellsView(session, revisions.slice(-LISTED_CELLS));
  const { files, isComplete } = await session.workspace.list();
  return [
    `Branch: ${branchId}, of ${branches.map(({ id }) => id).join(", ")}`,
    `Checkpoints: ${checkpoints.map(({ id, label = "" }) => `${id} ${label}`.trim()).join(", ") || "none"}`,
    `Files: ${clip(files.map(({ name }) => name).join(", ")) || "none"}${isComplete ? "" : ", and more"}`,
    ...(variablesLost ? ["The variables of these cells are lost; replay rebuilds them."] : []),
    `The last ${cells.length} of ${revisions.length} cells:`,
    ...cells.map((cell) => {
      const { cellType, language, code, jupyterOutputs } = cell;
      const output = stripVTControlCharacters(jupyterOutputs?.map(textOf).join("") ?? "");
      const kind = cellType === "code" ? `${language}, ${outcomeOf(cell)}` : cellType;
      return `--- ${kind}\n${clip(code)}${output && `\n--- output\n${clip(output.trimEnd())}`}`;
    }),
  ].join("\n");
}

export function notebookTools(sessions: SessionService, id: string): NotebookTool[] {
  const session = sessions.get(id);

  function tool<Schema extends z.ZodObject>(
    name: string,
    description: string,
    inputSchema: Schema,
    work: Work<z.output<Schema>>,
  ): NotebookTool {
    async function call(
      input: unknown,
      step: Step,
      callId: string,
      limits: Caller,
    ): Promise<ModelResult> {
      const caller: Caller = { ...limits, actor: step.markOf(callId) };
      const act: Act = (command, given) => sessions.execute(id, command, given, caller);
      const result = caller.signal?.aborted
        ? say("Not run: the agent was stopped.", false)
        : await work(input as z.output<Schema>, act, caller).catch((error: Error) =>
            say(error.message, false),
          );
      await step.finish(callId, { text: textIn(result), isError: !result.ok });
      return result;
    }
    return { name, description, inputSchema, call };
  }
  const command = (
    name: string,
    key: "checkpoint" | "fork" | "revert" | "undo" | "openBranch" | "replay",
    description: string,
  ): NotebookTool =>
    tool(name, description, COMMANDS[key].input, async (input, act) =>
      say(JSON.stringify(await act(key, input))),
    );

  // Checkpoints stand in for snapshots, since they take the history back too.
  const {
    snapshot: _,
    restore: __,
    ...runtimeTools
  } = createTools(session.kernels.runtimes, { sandbox: false });

  return [
    ...Object.values(runtimeTools).map(({ name, description, inputSchema, execute }) =>
      tool(name, description, inputSchema, (input, act, { signal }) =>
        execute(input, { signal, around: (_, proceed) => proceed(throughCommands(act)) }),
      ),
    ),
    tool(
      "read_notebook",
      "Show the branches, checkpoints, files and latest cells.",
      z.object({}),
      async () => say(await describeNotebook(session)),
    ),
    tool(
      "add_note",
      "Add a Markdown cell.",
      z.object({ text: z.string().min(1) }),
      async ({ text }, act) => {
        await act("addCell", { language: "python", cellType: "markdown", code: text });
        return say("Added.");
      },
    ),
    tool(
      "ask",
      "Put a question about the files to a helper that can only read them.",
      COMMANDS.ask.input,
      async (input, act) => {
        const { answer } = await act("ask", input);
        return say(answer?.summary ?? "", answer?.success);
      },
    ),
    command("checkpoint", "checkpoint", "Save the cells, variables and files as they are now."),
    command("fork", "fork", "Start a new branch from a checkpoint, with its variables and files."),
    command("revert", "revert", "Go back to a checkpoint's cells, variables and files."),
    command("undo", "undo", "Undo the last revert."),
    command("open_branch", "openBranch", "Move to another branch, with its variables and files."),
    command("replay", "replay", "Rebuild lost variables by running this branch's cells again."),
  ];
}
