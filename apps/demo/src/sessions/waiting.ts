import type { Notebook } from "@benchwork/notebook-session";
import type { NotebookLanguage } from "@benchwork/runtime-registry";
import { DemoError } from "../errors.ts";
import { DEFAULT_TIMEOUT_MS, MAX_WAITING } from "../limits.ts";

const ADVICE = new Map([
  ["RUNTIME_NOT_CHOSEN", " You can do that under Runtimes."],
  ["SANDBOX_UNAVAILABLE", " You can leave the sandbox under Agent."],
]);

function refusalOf({ code, message }: DemoError, language: NotebookLanguage): string {
  if (code !== "RUNTIME_NOT_ENABLED") return message + (ADVICE.get(code) ?? "");
  return `No ${language === "r" ? "R" : "Python"} is enabled. Enable one under Runtimes.`;
}

export interface CellRequest {
  language: NotebookLanguage;
  code: string;
  timeoutMs?: number;
  cellType?: "code" | "markdown" | "raw";
  /** The cell or note that this is a new version of. */
  replaces?: number;
}

export interface WaitingCell extends CellRequest {
  id: number;
  /** Why it could not run. It stays listed, so that its code is not lost. */
  refusal?: string;
}

/**
 * The person's cells until their turn, and again if they are refused. A browser allows six
 * connections to a host, so a page cannot hold one for each.
 */
export class WaitingCells {
  readonly #notebook: Notebook;
  readonly #onChange: () => void;
  readonly #listed = new Map<number, { cell: WaitingCell; abort: AbortController }>();
  #lastId = 0;

  constructor(notebook: Notebook, onChange: () => void) {
    this.#notebook = notebook;
    this.#onChange = onChange;
  }

  list(): WaitingCell[] {
    return [...this.#listed.values()].map(({ cell }) => cell);
  }

  add(request: CellRequest): void {
    if (this.#listed.size >= MAX_WAITING)
      throw new DemoError("busy", `${MAX_WAITING} cells are queued or refused in this session`);
    const [id, abort] = [++this.#lastId, new AbortController()];
    const show = (refusal?: string): void => {
      if (!abort.signal.aborted) this.#listed.set(id, { cell: { ...request, id, refusal }, abort });
      this.#onChange();
    };
    const hide = (): void => {
      if (this.#listed.delete(id)) this.#onChange();
    };
    const { language, code, cellType = "code", replaces, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    const options = { language, timeoutMs, signal: abort.signal, onStart: hide };
    show();
    const added = replaces
      ? this.#notebook.edit(replaces, code, options)
      : this.#notebook[cellType === "code" ? "run" : "note"](code, options);
    added.then(hide, (error: DemoError) => show(refusalOf(error, language)));
  }

  /** Empties the list. Gives a note that holds the text of its cells, if it had any. */
  clear(): string | undefined {
    const texts = this.list().map(({ id, code }) => {
      this.remove(id);
      return code.replace(/^/gm, "    ");
    });
    const heading = "This was still waiting when the demo stopped:\n\n";
    return texts.map((text) => heading + text).join("\n\n") || undefined;
  }

  remove(id: number): void {
    this.#listed.get(id)?.abort.abort();
    if (!this.#listed.delete(id)) throw new DemoError("not_found", "that cell has left the queue");
    this.#onChange();
  }
}
