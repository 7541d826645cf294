import type { Notebook } from "@benchwork/notebook-session";
import type { NotebookLanguage } from "@benchwork/runtime-registry";
import { defaultRuntime } from "@benchwork/runtime-registry/tools";
import type { Changes } from "../changes.ts";
import { DemoError } from "../errors.ts";
import { Agent } from "./agent.ts";
import { Questions, type QuestionsOptions } from "./questions.ts";
import { WaitingCells } from "./waiting.ts";
import { Workspace } from "./workspace.ts";

type McpHandler = (request: Request) => Promise<Response>;

/** A notebook, with what the page adds to it. */
export class Session {
  readonly id: string;
  readonly notebook: Notebook;
  readonly workspace: Workspace;
  readonly waiting: WaitingCells;
  readonly questions: Questions;
  readonly agent: Agent;
  /** One for each agent's name, since a long call outlives its request. */
  readonly #mcp = new Map<string, Promise<McpHandler>>();

  constructor(notebook: Notebook, changes: Changes, options: Omit<QuestionsOptions, "onChange">) {
    const { id } = notebook;
    const onChange = (): void => changes.announce(`notebook/${id}`, `activity/${id}`);
    this.id = id;
    this.notebook = notebook;
    this.workspace = new Workspace(notebook.workspace, (work) => notebook.betweenCells(work));
    this.waiting = new WaitingCells(notebook, onChange);
    this.questions = new Questions(notebook, { ...options, onChange });
    this.agent = new Agent({ notebook, questions: this.questions, llm: options.llm, onChange });
    notebook.subscribe((event) => {
      const { cell, batch } = notebook.progress;
      if (event.type === "progress" && (cell || batch)) return changes.announce(`activity/${id}`);
      onChange();
      const type = event.type === "entry" ? event.entry.type : event.type;
      if (type === "progress" || type === "citation") changes.announce(`files/${id}`);
      if (type === "settings") changes.announce("sessions");
    });
  }

  async useRuntime(language: NotebookLanguage, runtimeId: string): Promise<void> {
    const result = await this.notebook.useRuntime(language, runtimeId);
    if (!result.ok) throw new DemoError(result.code, result.error);
  }

  /** The label of the runtime that a first cell would bind, unless the person must choose. */
  async firstRuntime(language: NotebookLanguage): Promise<string | undefined> {
    return (await defaultRuntime(this.notebook.runtimes, language).catch(() => undefined))?.label;
  }

  /** Pins the file's present content, so that it is listed under the report's inputs. */
  async cite(name: string): Promise<string> {
    const versionId = await this.workspace.version(name);
    await this.notebook.log({ type: "citation", name, versionId });
    return versionId;
  }

  async answerMcp(agent: string, request: Request): Promise<Response> {
    const handler =
      this.#mcp.get(agent) ??
      import("@benchwork/notebook-session/mcp").then(({ mcpHandler, notebookService }) =>
        mcpHandler(notebookService(this.notebook, { agent, extra: [this.questions.tool()] })),
      );
    this.#mcp.set(agent, handler);
    return (await handler)(request);
  }

  async close(options?: { forget: boolean }): Promise<void> {
    const unrun = this.waiting.clear();
    // The agent's last words would otherwise wait behind the person's running cell.
    this.notebook.interrupt();
    await Promise.all([this.agent.stop(), this.questions.cancel()]);
    try {
      if (unrun && !options?.forget) await this.notebook.note(unrun);
    } finally {
      await this.notebook.close(options);
    }
  }
}
