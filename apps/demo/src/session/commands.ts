import * as z from "zod";
import {
  MAX_LABEL_LENGTH,
  MAX_QUESTION_LENGTH,
  MAX_TIMEOUT_MS,
  MAX_TITLE_LENGTH,
} from "../limits.ts";
import type { Caller } from "./caller.ts";
import { addCell, runNotebook } from "./cells.ts";
import { checkpoint, fork, openBranch, revert, undo } from "./history.ts";
import { replay } from "./replay.ts";
import { type Session, updateSettings } from "./session.ts";
import { setSandbox } from "./states.ts";

export interface Command<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  run(session: Session, input: z.output<Input>, caller: Caller): Promise<Result> | Result;
}

/** A command that acts at once, even while a cell runs. */
function atOnce<Input extends z.ZodType, Result>(
  input: Input,
  run: Command<Input, Result>["run"],
): Command<Input, Result> {
  return { input, run };
}

/** A command that waits for the session's earlier ones, and that `interrupt` can stop. */
function queued<Input extends z.ZodType, Result>(
  input: Input,
  run: Command<Input, Result>["run"],
): Command<Input, Result> {
  return atOnce(input, (session, checked, caller) =>
    session.queue.run(
      async (signal) => run(session, checked, { ...caller, signal }),
      caller.signal,
    ),
  );
}

export const language = z.enum(["python", "r"]);
const line = z
  .string()
  .trim()
  .normalize()
  .regex(/^[^\p{Cc}\p{Cs}]+$/u, "Expected one line of text");
export const label = line.max(MAX_LABEL_LENGTH);
const timeoutMs = z.int().min(1).max(MAX_TIMEOUT_MS);
const bytes = z.instanceof(Uint8Array<ArrayBufferLike>);
const nothing = z.object({});
const cell = z.object({
  language,
  code: z.string().min(1),
  timeoutMs: timeoutMs.optional(),
  cellType: z.enum(["code", "markdown"]).optional(),
});

/** Everything that changes a session. Routes, agents, the tour and `run` all come through here. */
export const COMMANDS = {
  addCell: queued(cell, addCell),
  queueCell: atOnce(cell, (session, request, caller) => {
    const { id } = session.queue.add(request, (signal) =>
      addCell(session, request, { ...caller, signal }),
    );
    return { id };
  }),
  unqueueCell: atOnce(z.object({ id: z.int() }), ({ queue }, { id }) => queue.remove(id)),
  runNotebook: queued(
    z.object({ notebook: bytes, timeoutMs: timeoutMs.default(MAX_TIMEOUT_MS) }),
    runNotebook,
  ),
  interrupt: atOnce(nothing, ({ queue }) => queue.interrupt()),
  replay: queued(nothing, (session, _, caller) => replay(session, caller)),
  useRuntime: atOnce(z.object({ language, runtimeId: z.string() }), ({ kernels }, input) =>
    kernels.use(input.language, input.runtimeId),
  ),
  install: queued(
    z.object({ language, packages: z.array(z.string()) }),
    ({ kernels }, input, { signal }) =>
      kernels.runtimes.install(input.language, input.packages, { signal }),
  ),
  restart: queued(z.object({ language: language.optional() }), ({ kernels }, input) =>
    kernels.restart("restart", input.language),
  ),
  leaveSandbox: queued(nothing, (session) => setSandbox(session, false)),
  trustAgents: atOnce(z.object({ trustsAgents: z.boolean() }), updateSettings),

  checkpoint: queued(z.object({ label: label.optional() }), checkpoint),
  fork: queued(z.object({ checkpointId: label, name: label.optional() }), fork),
  revert: queued(z.object({ checkpointId: label }), revert),
  undo: queued(nothing, undo),
  openBranch: queued(z.object({ branchId: label }), openBranch),

  upload: atOnce(
    z.object({ name: z.string(), bytes, replace: z.boolean().optional() }),
    async ({ workspace, announce }, input) => {
      const file = await workspace.exclusively(() =>
        workspace.save(input.name, input.bytes, input),
      );
      announce("files");
      return file;
    },
  ),
  /** Pins the file's present content, so that it is listed under the report's inputs. */
  cite: atOnce(z.object({ name: z.string() }), async (session, { name }) => {
    const input = { name, versionId: await session.workspace.version(name) };
    const citation = { kind: "citation" as const, text: `Cited ${name}.`, inputs: [input] };
    await session.store.addMessage(session.branchId, citation);
    session.announce("notebook", "files");
    return input;
  }),
  ask: atOnce(
    z.object({ text: z.string().trim().min(1).max(MAX_QUESTION_LENGTH) }),
    ({ questions, branchId }, { text }, caller) => questions.ask(branchId, text, caller),
  ),
  cancelQuestion: atOnce(nothing, ({ questions }) => questions.cancel()),
  rename: atOnce(z.object({ title: line.max(MAX_TITLE_LENGTH) }), updateSettings),
};

export type CommandName = keyof typeof COMMANDS;
export type InputOf<Name extends CommandName> = z.input<(typeof COMMANDS)[Name]["input"]>;
export type ResultOf<Name extends CommandName> = Awaited<
  ReturnType<(typeof COMMANDS)[Name]["run"]>
>;
