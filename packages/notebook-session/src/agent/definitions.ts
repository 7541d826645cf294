import { constants } from "node:fs";
import { mkdir, open, rmdir } from "node:fs/promises";
import { join } from "node:path";
import {
  defineTool,
  outputsResult,
  type RuntimeContext,
  said,
  type ToolDefinition,
  type ToolResult,
  toModelResult,
  withText,
} from "@benchwork/runtime-registry/tools";
import * as z from "zod";
import { systemCodeOf } from "../errors.ts";
import { traceClaims } from "../hand-over/claims.ts";
import { describeProof } from "../hand-over/proof.ts";
import type { Moved } from "../live/moves.ts";
import type { Caller } from "../live/parts.ts";
import { describeReplay } from "../live/replay.ts";
import { gapsIn } from "../live/states.ts";
import type { Notebook } from "../notebook.ts";
import type { Cell } from "../record/entries.ts";
import { staleCells } from "../record/history.ts";
import { describeBranch, describeCell, describeRestore, describeVariables } from "./describe.ts";

export interface NotebookContext extends RuntimeContext {
  notebook: Notebook;
  /** Pass it to the notebook's methods, so that the work is credited to this call. */
  caller: Caller;
}

const cell = z.int().min(1);
const checkpoint = z.string().describe("An id or a label");

const moved = (details: Moved): ToolResult =>
  said(`On branch ${details.branchId}. ${describeRestore(details)}`, details);

async function noted({ history }: Notebook, note: Cell): Promise<ToolResult> {
  const claims = await traceClaims(history, history.branch.cells, [note]);
  const unsourced = claims.filter((claim) => claim.cell === null).map(({ text }) => text);
  const advice = ` No cell shows these numbers: ${unsourced.join(", ")}. Compute them in a cell, or correct the note with edit_cell.`;
  return said(`Added note ${note.number}.${unsourced.length > 0 ? advice : ""}`, {
    ...note,
    claims,
  });
}

const staleAdvice = ({ history }: Notebook): string =>
  staleCells(history.branch.cells).length > 0
    ? "\nSome outputs may now be stale. replay runs the notebook in order, and renews them."
    : "";

/** Makes a new folder in the workspace. `use` gets a path that no cell can turn into a link. */
async function inNewFolder<T>(
  workspace: string,
  use: (pinned: string, path: string) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const path = join(workspace, attempt === 1 ? "hand-over" : `hand-over-${attempt}`);
    const failure = await mkdir(path).catch((error: unknown) => error);
    if (systemCodeOf(failure) === "EEXIST") continue;
    if (failure) throw failure;
    const isLinux = process.platform === "linux";
    const folder = isLinux && (await open(path, constants.O_DIRECTORY | constants.O_NOFOLLOW));
    try {
      return await use(folder ? `/proc/self/fd/${folder.fd}` : path, path);
    } finally {
      if (folder) await folder.close();
      // Succeeds only if nothing was written.
      await rmdir(path).catch(() => {});
    }
  }
}

export const NOTEBOOK_TOOLS: readonly ToolDefinition<NotebookContext>[] = [
  defineTool(
    "add_note",
    "Add a Markdown note, such as your findings. Names the numbers in it that no cell shows.",
    { text: z.string().min(1) },
    async ({ text }, { notebook, caller }) => noted(notebook, await notebook.note(text, caller)),
  ),
  defineTool(
    "edit_cell",
    "Put a new version in the place of a cell or note. It gets a new number, and code runs at once.",
    { cell, code: z.string().min(1).describe("The whole new code or text") },
    async (input, { notebook, caller, mask, showProgress }) => {
      const details = await notebook.edit(input.cell, input.code, {
        ...caller,
        onJupyterOutputs: (outputs) => showProgress(() => outputsResult(mask(outputs)).text),
      });
      if (!("ok" in details)) return noted(notebook, details);
      const shown = toModelResult({ ...details, jupyterOutputs: mask(details.jupyterOutputs) });
      return {
        ...withText(shown, (text) => `[Cell ${details.number}]\n${text}${staleAdvice(notebook)}`),
        details,
      };
    },
  ),
  defineTool(
    "drop_cell",
    "Take a cell or note out of the notebook. Its effects stay. Dead ends need no dropping: hand_over leaves them out.",
    { cell },
    async (input, { notebook, caller }) => {
      await notebook.drop(input.cell, caller);
      return said(`Dropped ${input.cell}.${staleAdvice(notebook)}`);
    },
  ),
  defineTool(
    "read_notebook",
    "Show the checkpoints and the latest cells, a range of cells, or all of one cell's output.",
    {
      from: cell.optional(),
      to: cell.optional(),
      cell: cell.optional().describe("One cell, uncut"),
      offset: z.int().min(0).default(0).describe("Where to go on in that cell"),
    },
    async ({ from, to, cell = from === to ? from : undefined, offset }, { notebook, mask }) =>
      said(
        await (cell
          ? describeCell(notebook, cell, offset, mask)
          : describeBranch(notebook, { from, to }, mask)),
      ),
  ),
  defineTool(
    "list_variables",
    "List each variable's name, type and shape, and a data frame's columns.",
    { language: z.enum(["python", "r"]).optional().describe("Default: both") },
    async ({ language }, { notebook, caller }) => {
      const python = language === "r" ? [] : await notebook.variables("python", caller);
      const r = language === "python" ? [] : await notebook.variables("r", caller);
      const both = `Python:\n${describeVariables(python)}\nR:\n${describeVariables(r)}`;
      return said(python[0] && r[0] ? both : describeVariables([...python, ...r]), { python, r });
    },
  ),
  defineTool(
    "checkpoint",
    "Save the cells, variables and files, to come back to with revert or fork. It is quick.",
    { label: z.string().optional() },
    async ({ label }, { notebook, caller }) => {
      const details = await notebook.checkpoint(label, caller);
      const lines = [`Saved checkpoint ${details.id}.`, ...gapsIn(details.state)];
      if (details.state?.unsaved.some(({ language }) => language))
        lines.push("After coming back, call replay or run the cells that made these.");
      return said(lines.join("\n"), details);
    },
  ),
  defineTool(
    "revert",
    "Go back to a checkpoint's cells, variables and files.",
    { checkpoint },
    async (input, { notebook, caller }) => moved(await notebook.revert(input.checkpoint, caller)),
  ),
  defineTool(
    "fork",
    "Start a new branch from a checkpoint, with its variables and files. This branch stays as it is.",
    { checkpoint, name: z.string().optional() },
    async ({ checkpoint, name }, { notebook, caller }) =>
      moved(await notebook.fork(checkpoint, { ...caller, name })),
  ),
  defineTool("undo", "Undo the last revert.", {}, async (_, { notebook, caller }) =>
    moved(await notebook.undo(caller)),
  ),
  defineTool(
    "open_branch",
    "Move to another branch, with its variables and files.",
    { branch: z.string() },
    async ({ branch }, { notebook, caller }) => moved(await notebook.openBranch(branch, caller)),
  ),
  defineTool(
    "replay",
    "Run this branch's cells again in order, to rebuild lost variables or renew stale outputs.",
    {},
    async (_, { notebook, caller }) => {
      const details = await notebook.replay(caller);
      return said(describeReplay(details).join("\n"), details);
    },
  ),
  defineTool(
    "hand_over",
    "Finish the work: keep only the cells that the results need, run them again from nothing, compare, and write a notebook, a report and a bundle for the user. If it names a fault, mend that and call it again.",
    {
      cells: z
        .array(cell)
        .optional()
        .describe("The results. Default: found from the notes, figures and files"),
    },
    ({ cells }, { notebook, caller, showProgress }) =>
      inNewFolder(notebook.workspace, async (pinned, path) => {
        const { paths, ...proof } = await notebook.handOver(pinned, {
          cells,
          signal: caller.signal,
          onProgress: ({ done, total }) =>
            showProgress(() => `Checking cell ${done + 1} of ${total}.`),
        });
        const written = paths.map((each) => each.replace(pinned, () => path));
        const lines = [
          `Verdict: ${proof.verdict}. Kept cells: ${proof.cells.join(", ")}.`,
          ...describeProof(proof).slice(1),
          "Written:",
          ...written,
        ];
        return said(lines.join("\n"), { ...proof, paths: written });
      }),
  ),
];
