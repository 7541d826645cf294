import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import {
  type ConfinementOptions,
  defaultRoot,
  isRemote,
  openRegistry,
  type Registry,
} from "@benchwork/runtime-registry";
import { startKernel } from "@benchwork/runtime-registry/kernel";
import { checked, NotebookError, orThrow } from "./errors.ts";
import { Jobs } from "./live/jobs.ts";
import { Kernels } from "./live/kernels.ts";
import type { Live } from "./live/parts.ts";
import { KernelPool } from "./live/pool.ts";
import { Queue } from "./live/queue.ts";
import { repair } from "./live/sleep.ts";
import { Notebook, type NotebookEvent, nameSchema, type Surroundings } from "./notebook.ts";
import { createFolderStore } from "./record/folder-store.ts";
import { History } from "./record/history.ts";
import { Recorder } from "./record/recorder.ts";
import type { NotebookStore } from "./record/store.ts";
import { enableNamed } from "./runtimes.ts";

export interface OpenNotebookOptions extends Pick<ConfinementOptions, "memoryMiB"> {
  /** Where cells run. Default: the session's earlier one, or else this process's folder. */
  workspace?: string;
  /** A session of this name is resumed, with its variables. Default: a new name. */
  session?: string;
  /** A Python or R, or one of each: a program or an environment's folder. Naming it enables it. */
  runtime?: string | string[];
  /** Holds grants, snapshots and the default store. Default: that of `runtime-registry`. */
  root?: string;
  /** Default: a folder store in `notebooks` under the root. */
  store?: NotebookStore;
  /** For a host with several notebooks. It is not closed with this one. */
  registry?: Registry;
  /** Share one among notebooks to cap their kernels. */
  pool?: KernelPool;
  /**
   * By default the session moves into the sandbox before an agent's first cell. `true`, or options,
   * put it there from the start. `false` lets agents run cells with all of your rights.
   */
  sandbox?: ConfinementOptions["sandbox"];
  /** A cell's time limit where none is named. Default: an hour. */
  timeoutMs?: number;
  /** Names a new session or branch. */
  newName?(taken: string[]): string;
}

export interface SessionSummary {
  id: string;
  title?: string;
  workspace?: string;
  /** How many cells and notes its present branch shows. */
  cells: number;
  updatedAt: string;
  /** Why its record cannot be read, if it cannot. */
  error?: string;
}

export const storeIn = (root: string): NotebookStore =>
  createFolderStore(join(resolve(root), "notebooks"));

const datedName = (): string =>
  `${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 6)}`;

/** Newest first. */
export async function listSessions(store: NotebookStore): Promise<SessionSummary[]> {
  const sessions: SessionSummary[] = [];
  for (const id of await store.ids()) {
    try {
      const { entries, settings, branch } = await new History(store, id).load();
      const last = entries.at(-1);
      const { title, workspace } = settings;
      if (!last) continue;
      const updatedAt = new Date(last.at).toISOString();
      sessions.push({ id, title, workspace, cells: branch.cells.length, updatedAt });
    } catch (error) {
      if (!(error instanceof NotebookError)) throw error;
      sessions.push({ id, cells: 0, updatedAt: "", error: error.message });
    }
  }
  return sessions.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

async function assertFolder(path: string): Promise<string> {
  if ((await stat(path).catch(() => undefined))?.isDirectory()) return resolve(path);
  throw new NotebookError(
    "no_workspace",
    `The workspace ${resolve(path)} is not a folder. Create it, or name another.`,
  );
}

/** Starts no kernel: that waits for the first cell. */
export async function openNotebook(options: OpenNotebookOptions = {}): Promise<Notebook> {
  const { root = defaultRoot(), store = storeIn(root), newName = datedName } = options;
  const { sandbox, memoryMiB } = options;
  if (options.workspace !== undefined) await assertFolder(options.workspace);
  const id = checked(nameSchema, options.session ?? newName(await store.ids()));
  const cleanUps = [await store.claim(id)];
  const cleanUp = (): Promise<void> =>
    cleanUps.reduceRight((before, next) => before.finally(next), Promise.resolve());
  try {
    const record = await new Recorder(store, id).load();
    const registry = options.registry ?? (await openRegistry({ root, startKernel }));
    if (!options.registry) cleanUps.push(() => registry.close());
    const named = await enableNamed(registry, [options.runtime ?? []].flat());

    const workspace = await assertFolder(options.workspace ?? record.settings.workspace ?? ".");
    const { runtimeSession = `notebook-${randomUUID()}`, isSandboxed = false } = record.settings;
    const runtimes = registry.session(runtimeSession, { cwd: workspace });
    cleanUps.push(() => runtimes.close());
    if (sandbox || memoryMiB) orThrow(await runtimes.confine({ sandbox, memoryMiB }));
    // Where the sandbox has gone, the session still opens, and an agent's cells are refused.
    if (sandbox === undefined && isSandboxed) await runtimes.confine({ sandbox: true });
    const settings = { workspace, runtimeSession, isSandboxed: runtimes.confinement.sandbox };
    if (
      Object.entries(settings).some(([name, value]) => value !== Reflect.get(record.settings, name))
    )
      await record.announce({ type: "settings", settings });

    const listeners: Surroundings["listeners"] = new Set();
    const emit = (event: NotebookEvent): void => {
      for (const listener of listeners) {
        try {
          listener(event);
        } catch (error) {
          process.emitWarning(`A notebook's listener threw: ${error}`);
        }
      }
    };
    record.onChange = (entry) => emit(entry ? { type: "entry", entry } : { type: "status" });
    const live: Live = {
      record,
      kernels: new Kernels(runtimes),
      queue: new Queue(() => emit({ type: "progress", progress: live.queue.progress })),
      sandbox: sandbox ?? true,
      timeoutMs: options.timeoutMs ?? 3_600_000,
      async sandboxObstacle() {
        const remote = Object.values(await runtimes.bindings()).find(({ runtimeId }) =>
          isRemote(runtimeId),
        );
        if (remote) return `${remote.label} runs on another machine, out of the sandbox's reach.`;
        const checked = await registry.checkSandbox();
        return checked.ok ? undefined : checked.error;
      },
    };
    const unsubscribe = registry.subscribe((event) => {
      if (event.type !== "bindings" || event.sessionId !== runtimeSession) return;
      live.kernels.rebound(event.bindings);
      emit({ type: "status" });
    });
    cleanUps.push(async () => unsubscribe());

    const restore = await repair(live);
    const jobs = new Jobs(live, options.pool ?? new KernelPool({ idleMs: Infinity }));
    jobs.recovery = restore && { restore };
    const notebook = new Notebook(live, jobs, {
      registry,
      root: options.registry ? options.root : resolve(root),
      listeners,
      newName,
      async release(forget) {
        if (forget) cleanUps.push(() => store.delete(id).then(() => runtimes.close({ forget })));
        await cleanUp();
      },
    });
    for (const { language, envId } of named) orThrow(await notebook.useRuntime(language, envId));
    await runtimes.bindings();
    return notebook;
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
