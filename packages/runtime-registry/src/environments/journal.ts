import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import { messageOf, RuntimeRegistryError } from "../errors.ts";
import {
  currentBootId,
  identify,
  isEarlierBoot,
  mayBeAlive,
  type ProcessIdentity,
} from "../machine/liveness.ts";
import {
  type Program,
  type ProgramResult,
  type RunOptions,
  runProgram,
} from "../machine/run-program.ts";
import type { StateStore } from "../machine/store.ts";
import {
  JOURNAL_KEY,
  type JournalDocument,
  type JournalRecord,
  journalDocument,
} from "./journal-records.ts";

export interface Operation {
  id: string;
  /** Runs an installer so that a later process can tell whether it is still writing. */
  run(program: Program, options: RunOptions): Promise<ProgramResult>;
}

/** Shared by every registry in this process, as their records all name the same owner. */
const ACTIVE_HERE = new Set<string>();

const blocked = (message: string, cause?: unknown): RuntimeRegistryError =>
  new RuntimeRegistryError("RUNTIME_RECOVERY_BLOCKED", message, { cause });

/** Records each change to an environment before it starts, and cleans up after those that broke off. */
export class Journal {
  readonly #store: StateStore;
  readonly #document: JournalDocument;
  readonly #reconcile: (record: JournalRecord) => Promise<void>;
  readonly #own = new Set<string>();
  readonly #inTurn = pLimit(1);

  constructor(store: StateStore, reconcile: (record: JournalRecord) => Promise<void>) {
    this.#store = store;
    this.#document = journalDocument(store);
    this.#reconcile = reconcile;
  }

  /** Whatever cannot be recovered now is tried again, and reported, when its runtime is asked for. */
  async recover(): Promise<void> {
    const journal = await this.#document.read().catch(() => undefined);
    for (const { scope } of journal?.operations ?? []) await this.blockerOf(scope);
  }

  /** Finishes any recovery that the scope needs, or says why it cannot be used yet. */
  blockerOf(scope: string): Promise<RuntimeRegistryError | undefined> {
    return this.#inTurn(async () => {
      const own = new Set(this.#own);
      const { operations } = await this.#document.read().catch((cause) => {
        throw blocked(`${messageOf(cause)} Reset the journal once no installer is running.`, cause);
      });
      const record = operations.find((each) => each.scope === scope);
      if (record && !own.has(record.operationId) && !this.#own.has(record.operationId))
        await this.#settle(record);
      return undefined;
    }).catch((error) =>
      error instanceof RuntimeRegistryError && error.code === "RUNTIME_RECOVERY_BLOCKED"
        ? error
        : blocked(`Recovery of ${scope} failed: ${messageOf(error)}`, error),
    );
  }

  async assertSettled(scope: string): Promise<void> {
    const blocker = await this.blockerOf(scope);
    if (blocker) throw blocker;
  }

  /**
   * When `work` returns, its outcome must be durable. When it throws, the operation is cleaned up
   * exactly as after a crash.
   */
  async perform<T>(
    kind: JournalRecord["kind"],
    runtime: Runtime,
    work: (operation: Operation) => Promise<T>,
  ): Promise<T> {
    const id = randomUUID();
    const scope = scopeOf(runtime);
    const record: JournalRecord = {
      operationId: id,
      kind,
      language: runtime.language,
      runtimeId: runtime.envId,
      scope,
      targetPath: runtime.prefix,
      startedAt: new Date().toISOString(),
      phase: "preparing",
      owner: await identify(process.pid),
    };
    try {
      return await this.#whileActive(id, async () => {
        await this.#document.edit(({ operations }) => {
          if (operations.some((each) => each.scope === scope))
            throw blocked(`Another process is changing ${scope}.`);
          operations.push(record);
        });
        this.#own.add(id);
        const outcome = await work({
          id,
          run: (program, options) => this.#run(id, program, options),
        });
        await this.#clear(id);
        return outcome;
      }).finally(() => this.#own.delete(id));
    } catch (error) {
      await this.blockerOf(scope);
      throw error;
    }
  }

  /** Clears what cannot be read or traced, once the user confirms that no installer is running. */
  async reset(): Promise<void> {
    const text = await this.#store.read(JOURNAL_KEY);
    const journal = await this.#document.read().catch(() => undefined);
    if (!journal) {
      await this.#store.update(`${JOURNAL_KEY}-unreadable-${Date.now()}`, () => text);
      await this.#store.update(JOURNAL_KEY, (current) => (current === text ? undefined : current));
    }
    for (const record of journal?.operations ?? []) {
      const untraceable = record.phase === "spawning" && !(await isOwned(record));
      if (untraceable) await this.#amend(record.operationId, { phase: "preparing" });
    }
    await this.recover();
  }

  async #run(id: string, program: Program, options: RunOptions): Promise<ProgramResult> {
    const noChild = { childPid: undefined, childStartToken: undefined };
    await this.#amend(id, { phase: "spawning", bootId: await currentBootId(), ...noChild });
    let child: ProcessIdentity | undefined;
    const recordPid = async (pid: number): Promise<void> => {
      child = await identify(pid);
      await this.#amend(id, { phase: "running", childPid: pid, childStartToken: child.startToken });
    };
    try {
      return await runProgram(program, { ...options, recordPid });
    } finally {
      // The group has been sent SIGKILL by now, which takes a moment to arrive.
      for (let tries = 0; child && tries < 100 && (await mayBeAlive(child, "group")); tries++)
        await sleep(20);
      if (!child) await this.#amend(id, { phase: "preparing" });
    }
  }

  async #settle(record: JournalRecord): Promise<void> {
    const { operationId, scope, owner } = record;
    if (await isOwned(record))
      throw blocked(`Process ${owner.pid} is changing ${scope}. Try again when it has finished.`);
    const writer = await liveWriter(record);
    if (writer) throw blocked(`An earlier installer may still be writing to ${scope}: ${writer}`);

    const self = await identify(process.pid);
    await this.#whileActive(operationId, async () => {
      let claimed = false;
      await this.#document.edit(({ operations }) => {
        const current = operations.find((each) => each.operationId === operationId);
        claimed = current !== undefined;
        if (!current) return;
        if (current.owner.pid !== owner.pid)
          throw blocked(`Process ${current.owner.pid} is recovering ${scope}.`);
        current.owner = self;
      });
      if (!claimed) return;
      await this.#reconcile(record);
      await this.#clear(operationId);
    });
  }

  async #whileActive<T>(id: string, work: () => Promise<T>): Promise<T> {
    if (ACTIVE_HERE.has(id))
      throw blocked("Another registry in this process is recovering the runtime.");
    ACTIVE_HERE.add(id);
    return work().finally(() => ACTIVE_HERE.delete(id));
  }

  #amend(id: string, fields: Partial<JournalRecord>): Promise<void> {
    return this.#document.edit(({ operations }) => {
      Object.assign(operations.find(({ operationId }) => operationId === id) ?? {}, fields);
    });
  }

  #clear(id: string): Promise<void> {
    return this.#document.edit((journal) => {
      journal.operations = journal.operations.filter(({ operationId }) => operationId !== id);
    });
  }
}

async function isOwned({ operationId, owner }: JournalRecord): Promise<boolean> {
  return owner.pid === process.pid ? ACTIVE_HERE.has(operationId) : mayBeAlive(owner, "process");
}

async function liveWriter({
  phase,
  bootId,
  childPid,
  childStartToken,
}: JournalRecord): Promise<string | undefined> {
  if (phase === "preparing" || (await isEarlierBoot(bootId))) return undefined;
  if (childPid === undefined)
    return "its process id was never recorded. Reset the journal once it has ended.";
  const alive = await mayBeAlive({ pid: childPid, startToken: childStartToken }, "group");
  return alive ? `process group ${childPid} is alive. Try again when it has ended.` : undefined;
}
