import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { type OpenRegistryOptions, openRegistry } from "@benchwork/runtime-registry";
import { startKernel } from "@benchwork/runtime-registry/kernel";
import { Changes } from "./changes.ts";
import { Runtimes } from "./runtimes.ts";
import type { NamedModel } from "./sessions/questions.ts";
import { SessionService } from "./sessions/service.ts";
import { notebookStore } from "./store/notebook-store.ts";
import { openDatabase, saveDatabase } from "./store/open.ts";
import { registryStateStore } from "./store/registry-state.ts";

export interface OpenDemoOptions {
  /** A SQLite file or a PostgreSQL URL. Default: in memory. */
  db?: string;
  dataDir?: string;
  /** A folder whose environments are listed. Default: the process's. */
  startFolder?: string;
  llm?: NamedModel;
  registry?: Partial<OpenRegistryOptions>;
}

export interface Demo {
  sessions: SessionService;
  runtimes: Runtimes;
  changes: Changes;
  dataDir: string;
  /** Whether the sessions would outlast a crash. */
  isDurable: boolean;
  llm: NamedModel | undefined;
  /** Resolves to the file that the work was written to, if there was any in memory. */
  close(): Promise<string | undefined>;
}

export async function openDemo(options: OpenDemoOptions = {}): Promise<Demo> {
  const { llm } = options;
  const isDurable = options.db !== undefined;
  const cleanUps: (() => Promise<void>)[] = [];
  let savedAs: string | undefined;
  let closed: Promise<void> | undefined;
  const close = (): Promise<string | undefined> => {
    closed ??= cleanUps.reduceRight((before, next) => before.finally(next), Promise.resolve());
    return closed.then(() => savedAs);
  };
  try {
    const db = await openDatabase(options.db);
    cleanUps.push(() => db.destroy());
    // The folder is named by an id inside the database, so it is found again if the database moves.
    const { id } = await db.selectFrom("instance").select("id").executeTakeFirstOrThrow();
    const dataDir = options.dataDir ?? join(userDataDir(), "benchwork", id);
    await mkdir(dataDir, { recursive: true, mode: 0o700 });

    const changes = new Changes();
    const registry = await openRegistry({
      root: join(dataDir, "runtimes"),
      store: registryStateStore(db),
      startKernel,
      ...options.registry,
    });
    const store = notebookStore(db);
    const sessions = new SessionService({ store, registry, changes, dataDir, llm });
    const runtimes = new Runtimes(registry, changes, {
      start: options.startFolder ?? process.cwd(),
      workspaces: sessions.folderOf("workspaces", ""),
    });
    const keepWork = async (): Promise<void> => {
      if ((await sessions.hasWork()) || (await holdsOtherWork(dataDir))) {
        const file = join(dataDir, `demo-${id.slice(0, 8)}.db`);
        await saveDatabase(db, file);
        savedAs = file;
      } else if (options.dataDir === undefined) await rm(dataDir, { recursive: true });
    };
    if (!isDurable) cleanUps.push(keepWork);
    cleanUps.push(() => sessions.close().finally(() => runtimes.close()));
    await sessions.openAll();
    return { sessions, runtimes, changes, dataDir, isDurable, llm, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Not macOS's "Application Support": conda's R cannot start under a path with a space. */
function userDataDir(): string {
  const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;
  return XDG_DATA_HOME || LOCALAPPDATA || join(homedir(), ".local/share");
}

/** An environment that was created, or work on the Names page. */
async function holdsOtherWork(dataDir: string): Promise<boolean> {
  for (const folder of ["runtimes/envs", "names/sessions"])
    if ((await readdir(join(dataDir, folder)).catch(() => [])).length > 0) return true;
  return existsSync(join(dataDir, "names/page.json"));
}
