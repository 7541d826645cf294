import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Registry } from "@benchwork/runtime-registry";
import pLimit from "p-limit";
import * as z from "zod";
import type { Changes } from "../changes.ts";
import { DemoError } from "../errors.ts";
import { Backlog } from "../store/backlog.ts";
import type { StoredSession } from "../store/records.ts";
import { insertSession, listSessions, SessionStore } from "../store/session-store.ts";
import type { Database } from "../store/tables.ts";
import type { Caller } from "./caller.ts";
import {
  COMMANDS,
  type Command,
  type CommandName,
  type InputOf,
  type ResultOf,
} from "./commands.ts";
import { freshName } from "./history.ts";
import { Kernels } from "./kernels.ts";
import { type NamedModel, Questions } from "./questions.ts";
import { Queue } from "./queue.ts";
import type { Session } from "./session.ts";
import { finishMove } from "./states.ts";
import { Workspace } from "./workspace.ts";

export interface ServiceOptions {
  db: Database;
  registry: Registry;
  changes: Changes;
  dataDir: string;
  llm: NamedModel | undefined;
}

export type SessionSummary = Pick<StoredSession, "id" | "createdAt" | "activeBranchId" | "title">;

/** Holds the sessions and runs their commands. All stay loaded, so runtime usage counts them all. */
export class SessionService {
  readonly #options: ServiceOptions;
  readonly #workspaces: string;
  readonly #answers: string;
  readonly #sessions = new Map<string, Session>();
  /** Two sessions made at once must not draw the same name. */
  readonly #naming = pLimit(1);

  private constructor(options: ServiceOptions) {
    this.#options = options;
    this.#workspaces = join(options.dataDir, "workspaces");
    this.#answers = join(options.dataDir, "answers");
    options.registry.subscribe((event) => {
      if (event.type !== "bindings") return;
      const session = this.#sessions.get(event.sessionId);
      session?.kernels.rebound(event.bindings);
      session?.announce("notebook");
    });
  }

  static async open(options: ServiceOptions): Promise<SessionService> {
    const service = new SessionService(options);
    await mkdir(service.#workspaces, { recursive: true });
    for (const stored of await listSessions(options.db)) await service.#load(stored);
    return service;
  }

  async list(): Promise<SessionSummary[]> {
    return (await listSessions(this.#options.db)).map(
      ({ id, createdAt, activeBranchId, title }) => ({
        id,
        createdAt,
        activeBranchId,
        title,
      }),
    );
  }

  get(id: string): Session {
    const session = this.#sessions.get(id);
    if (!session) throw new DemoError("not_found", `there is no session "${id}"`);
    return session;
  }

  /** Checks the input against the command's schema, and runs it. */
  async execute<Name extends CommandName>(
    id: string,
    name: Name,
    input: InputOf<Name>,
    caller: Caller = {},
  ): Promise<ResultOf<Name>> {
    const session = this.get(id);
    const command: Command = COMMANDS[name];
    const checked = command.input.safeParse(input);
    if (!checked.success) throw new DemoError("invalid_request", z.prettifyError(checked.error));
    const { settings } = session;
    const result = await command.run(session, checked.data, caller);
    if (session.settings !== settings) this.#options.changes.announce("sessions", `notebook/${id}`);
    return result as ResultOf<Name>;
  }

  /** `workspace` is a folder to work in, in place of a new one in the data folder. */
  create(workspace?: string): Promise<Session> {
    const { db, changes } = this.#options;
    return this.#naming(async () => {
      const taken = [...this.#sessions.keys(), ...(await readdir(this.#workspaces))];
      const session = await this.#load(await insertSession(db, freshName(taken)), workspace);
      changes.announce("sessions");
      return session;
    });
  }

  async delete(id: string): Promise<void> {
    const session = this.get(id);
    const { kernels, queue, questions, backlog, store } = session;
    queue.clear();
    await Promise.all([questions.cancel(), queue.idle()]);
    await backlog.flush();
    // The records go first: if that fails, the session is still whole.
    await store.delete();
    this.#sessions.delete(id);
    await kernels.runtimes.close({ forget: true });
    this.#options.changes.announce("sessions");
    for (const folder of [this.#workspaces, this.#answers]) {
      await rm(join(folder, id), { recursive: true, force: true });
    }
  }

  /** Resolves once all work that was under way is on record. Close the registry first. */
  async settle(): Promise<void> {
    for (const { id, questions, queue, backlog } of this.#sessions.values()) {
      await Promise.all([questions.cancel(), queue.idle()]);
      await backlog.close().catch(({ message }: Error) => {
        console.error(`demo: the last result of session ${id} is lost: ${message}`);
      });
    }
  }

  async #load(stored: StoredSession, folder?: string): Promise<Session> {
    const { db, registry, changes, llm } = this.#options;
    const { id, activeBranchId: branchId, createdAt: _, ...settings } = stored;
    const workspace = folder ?? join(this.#workspaces, id);
    await mkdir(workspace, { recursive: true });
    const announce: Session["announce"] = (...topics) =>
      changes.announce(...topics.map((topic) => `${topic}/${id}` as const));
    const store = new SessionStore(db, id);
    const backlog = new Backlog(() => announce("activity", "notebook", "questions"));
    const scratchDir = this.#answers;
    const session: Session = {
      id,
      branchId,
      settings,
      store,
      backlog,
      announce,
      workspace: new Workspace(workspace),
      kernels: new Kernels(
        registry.session(id, { cwd: workspace, sandbox: settings.isSandboxed }),
        registry.checkSandbox,
      ),
      queue: new Queue(announce),
      questions: new Questions({ store, backlog, announce, workspace, scratchDir, llm }),
    };
    await session.kernels.runtimes.bindings();
    await finishMove(session);
    this.#sessions.set(id, session);
    return session;
  }
}
