import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { KernelPool, type NotebookStore, openNotebook } from "@benchwork/notebook-session";
import type { Registry } from "@benchwork/runtime-registry";
import { generateNames } from "@benchwork/syllable-walker";
import pLimit from "p-limit";
import type { Changes } from "../changes.ts";
import { DemoError } from "../errors.ts";
import { DEFAULT_TIMEOUT_MS } from "../limits.ts";
import type { NamedModel } from "./questions.ts";
import { Session } from "./session.ts";

/** In the data folder. Each holds a folder for each session. */
const FOLDERS = ["workspaces", "answers", "hand-overs"] as const;

export interface ServiceOptions {
  store: NotebookStore;
  registry: Registry;
  changes: Changes;
  dataDir: string;
  llm: NamedModel | undefined;
}

export interface SessionSummary {
  id: string;
  title?: string;
  createdAt: number;
}

function newName(taken: string[]): string {
  const [name] = generateNames({ count: 1, style: "lower", exclude: taken }).names;
  if (name === undefined) throw new DemoError("no_name", "every name has been used");
  return name;
}

/** Holds the sessions. All stay open, so that a runtime's usage counts them all. */
export class SessionService {
  readonly #options: ServiceOptions;
  readonly #sessions = new Map<string, Session>();
  /** Saves and stops the kernels of a session that has been left alone. */
  readonly #pool = new KernelPool();
  /** Two sessions made at once must not draw the same name. */
  readonly #naming = pLimit(1);

  constructor(options: ServiceOptions) {
    this.#options = options;
  }

  async openAll(): Promise<void> {
    await mkdir(this.folderOf("workspaces", ""), { recursive: true });
    for (const id of await this.#options.store.ids()) await this.#open(id);
  }

  /** Newest first. */
  list(): SessionSummary[] {
    const summaries = [...this.#sessions.values()].map(({ id, notebook: { history } }) => ({
      id,
      title: history.settings.title,
      createdAt: history.entries[0]?.at ?? 0,
    }));
    return summaries.sort((a, b) => b.createdAt - a.createdAt);
  }

  get(id: string): Session {
    const session = this.#sessions.get(id);
    if (!session) throw new DemoError("not_found", `there is no session "${id}"`);
    return session;
  }

  folderOf(kind: (typeof FOLDERS)[number], id: string): string {
    return join(this.#options.dataDir, kind, id);
  }

  create(): Promise<Session> {
    return this.#naming(async () => {
      const folders = await readdir(this.folderOf("workspaces", ""));
      return this.#open(newName([...this.#sessions.keys(), ...folders]));
    });
  }

  async delete(id: string): Promise<void> {
    const session = this.get(id);
    // Asked first: a session that is closed but not deleted would be out of reach until a restart.
    await this.#options.store.ids();
    await session.close({ forget: true });
    this.#sessions.delete(id);
    this.#options.changes.announce("sessions");
    for (const kind of FOLDERS) await rm(this.folderOf(kind, id), { recursive: true, force: true });
  }

  /** Whether any session has more in it than its settings. */
  async hasWork(): Promise<boolean> {
    for (const { notebook, workspace } of this.#sessions.values()) {
      if (notebook.history.entries.some(({ type }) => type !== "settings")) return true;
      if ((await readdir(workspace.path).catch(() => [])).length > 0) return true;
    }
    return false;
  }

  /** Ends what is running, and saves the variables. */
  async close(): Promise<void> {
    const closing = [...this.#sessions.values()].map((session) =>
      session.close().catch(({ message }: Error) => {
        console.error(`demo: the last work of session ${session.id} is not saved: ${message}`);
      }),
    );
    await Promise.all(closing);
  }

  async #open(id: string): Promise<Session> {
    const { store, registry, changes, llm } = this.#options;
    const workspace = this.folderOf("workspaces", id);
    await mkdir(workspace, { recursive: true });
    const notebook = await openNotebook({
      ...{ session: id, workspace, store, registry, newName },
      pool: this.#pool,
      timeoutMs: DEFAULT_TIMEOUT_MS,
    });
    const scratchDir = this.folderOf("answers", "");
    const session = new Session(notebook, changes, { llm, scratchDir });
    this.#sessions.set(id, session);
    await session.agent.settle();
    changes.announce("sessions");
    return session;
  }
}
