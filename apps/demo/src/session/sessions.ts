import { mkdir, readdir } from "node:fs/promises";
import pLimit from "p-limit";
import { DemoError } from "../errors.ts";
import { insertSession, listSessions, type SessionSummary } from "../store/session-store.ts";
import { freshName } from "./branches.ts";
import { Session, type SessionDependencies, workspacesDir } from "./session.ts";

/** The session service. All sessions stay loaded, so that runtime usage counts cover them all. */
export class Sessions {
  readonly #dependencies: SessionDependencies;
  readonly #sessions = new Map<string, Session>();
  /** Two sessions made at once must not draw the same name. */
  readonly #naming = pLimit(1);

  private constructor(dependencies: SessionDependencies) {
    this.#dependencies = dependencies;
    dependencies.registry.subscribe((event) => {
      if (event.type !== "bindings") return;
      this.#sessions.get(event.sessionId)?.notebook.memory.rebound(event.bindings);
      dependencies.changes.announce(`notebook/${event.sessionId}`);
    });
  }

  static async open(dependencies: SessionDependencies): Promise<Sessions> {
    const sessions = new Sessions(dependencies);
    await mkdir(workspacesDir(dependencies.dataDir), { recursive: true });
    for (const summary of await sessions.list()) await sessions.#load(summary);
    return sessions;
  }

  list(): Promise<SessionSummary[]> {
    return listSessions(this.#dependencies.db);
  }

  get(id: string): Session {
    const session = this.#sessions.get(id);
    if (!session) throw new DemoError("not_found", `there is no session "${id}"`);
    return session;
  }

  create(): Promise<Session> {
    const { db, dataDir, changes } = this.#dependencies;
    return this.#naming(async () => {
      const taken = [...this.#sessions.keys(), ...(await readdir(workspacesDir(dataDir)))];
      const session = await this.#load(await insertSession(db, freshName(taken)));
      changes.announce("sessions");
      return session;
    });
  }

  /** Resolves once all work that was under way is on record. Close the registry first. */
  async settle(): Promise<void> {
    for (const { notebook, questions } of this.#sessions.values()) {
      await questions.cancel();
      await notebook.idle();
    }
  }

  async #load(summary: SessionSummary): Promise<Session> {
    const session = new Session(summary, this.#dependencies);
    await mkdir(session.workspace.path, { recursive: true });
    await session.bindings();
    this.#sessions.set(session.id, session);
    return session;
  }
}
