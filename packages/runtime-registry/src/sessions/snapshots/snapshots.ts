import type { Environments } from "../../environments/environments.ts";
import type { Leases } from "../../environments/leases.ts";
import {
  messageOf,
  type Refusal,
  RuntimeRegistryError,
  refusalOf,
  throwIfAborted,
} from "../../errors.ts";
import { LANGUAGES } from "../../grants/catalog.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import type { SessionState } from "../session-state.ts";
import type { Files, SavedFile, SessionFiles } from "./files.ts";
import type { Manifest, Shelf } from "./shelf.ts";
import { SessionVariables } from "./variables.ts";

interface Skipped {
  /** Absent for a file. */
  language?: NotebookLanguage;
  name: string;
  reason: string;
}

export interface Snapshot {
  id: string;
  createdAt: string;
  /** The names saved, for each language that had a kernel. Absent if variables were left out. */
  variables?: Partial<Record<NotebookLanguage, string[]>>;
  /** It covers the workspace's files. */
  files: boolean;
  /** Every variable, setting and file that could not be saved. */
  skipped: Skipped[];
  /** Its whole size, counting what it shares with other snapshots. */
  bytes: number;
}

export type SnapshotResult = ({ ok: true; addedBytes: number } & Snapshot) | Refusal;

export type RestoreResult =
  | {
      ok: true;
      restored: { variables: boolean; files: boolean };
      /** Every variable, setting and file that did not come back. */
      skipped: Skipped[];
      /** Files that someone else made, changed or deleted since. They were left as they are. */
      left: string[];
      /** A snapshot of what was replaced. */
      previous: Snapshot;
    }
  /** Has `previous` only if the files changed and could not be put back. */
  | (Refusal & { previous?: Snapshot });

interface Scope {
  /** Default: true. */
  variables?: boolean;
  /** The workspace's files. Default: false for a snapshot; for a restore, whether it has them. */
  files?: boolean;
  signal?: AbortSignal;
}

interface RestoreOptions extends Scope {
  /** Load variables from a sandbox into a kernel with more rights. That runs their code. */
  trust?: boolean;
  /** Take back everyone's changes to the files, even in a workspace at another path. */
  force?: boolean;
}

/** Each that changes anything waits for the cells that were sent before it. */
export interface Snapshots {
  snapshot(options?: Scope): Promise<SnapshotResult>;
  /** Takes back the session's own work. What that replaces is saved first, as `previous`. */
  restore(id: string, options?: RestoreOptions): Promise<RestoreResult>;
  /** A snapshot's files and links. Rejects if there is no such snapshot, or it has no files. */
  savedFiles(id: string): Promise<SavedFile[]>;
  /** Writes these saved files, or all, into a new or empty folder. Rejects if one was not saved. */
  copyFiles(id: string, folder: string, paths?: string[]): Promise<void>;
  /** Oldest first. One whose manifest cannot be read is left out. */
  snapshots(): Promise<Snapshot[]>;
  /** Deletes these, or all of the session's. An id that is gone already is no failure. */
  deleteSnapshots(ids?: string[]): Promise<{ ok: true; freedBytes: number } | Refusal>;
}

const DEFAULT_MAX_BYTES = 4 * 2 ** 30;

function describe(id: string, { createdAt, kernels, files }: Manifest): Snapshot {
  const saved = LANGUAGES.flatMap((language) => {
    const kernel = kernels?.[language];
    return kernel ? { language, ...kernel } : [];
  });
  return {
    id,
    createdAt,
    ...(kernels && {
      variables: Object.fromEntries(saved.map(({ language, names }) => [language, names])),
    }),
    files: files !== undefined,
    skipped: [
      ...saved.flatMap(({ language, skipped }) => skipped.map((each) => ({ language, ...each }))),
      ...(files?.skipped ?? []),
    ],
    bytes: saved.reduce((sum, { bytes }) => sum + bytes, files?.bytes ?? 0),
  };
}

/** `queue` orders each language's cells. `close` cancels a running save or restore, and waits for it. */
export function createSnapshots(
  state: SessionState,
  environments: Environments,
  queue: Leases,
  { shelf, workspace }: { shelf: Shelf; workspace: SessionFiles },
  maxBytes = DEFAULT_MAX_BYTES,
): Snapshots & { close(forget: boolean): Promise<void> } {
  if (!(maxBytes >= 0))
    throw new RuntimeRegistryError(
      "INVALID_ARGUMENT",
      `Expected a size as maxSnapshotBytes; got ${maxBytes}.`,
    );
  const closing = new AbortController();
  let working: Promise<unknown> | undefined;
  const variables = new SessionVariables(state, environments);

  async function betweenCells<T>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | Refusal> {
    const turns = LANGUAGES.map((language) => queue.acquire(language, "exclusive", signal));
    try {
      await Promise.all(turns);
      await workspace.open();
      const result = work(signal ? AbortSignal.any([signal, closing.signal]) : closing.signal);
      working = result.catch(() => {});
      return await result;
    } catch (error) {
      return refusalOf(error);
    } finally {
      for (const turn of turns) turn.then((release) => release()).catch(() => {});
    }
  }

  async function take(
    scope: { variables: boolean; files: boolean },
    signal: AbortSignal,
  ): Promise<{ snapshot: Snapshot; addedBytes: number; files?: Files }> {
    const [values, contents] = [await shelf.chunks("variables"), await shelf.chunks("files")];
    try {
      const manifest: Manifest = { createdAt: new Date().toISOString() };
      if (scope.variables) manifest.kernels = await variables.save(values, maxBytes, signal);
      const used = Object.values(manifest.kernels ?? {}).reduce((sum, each) => sum + each.bytes, 0);
      const files = scope.files
        ? await workspace.save(contents, maxBytes - used, signal)
        : undefined;
      if (files) {
        const onServers = state.starter.folders.unfetched;
        manifest.files = { ...files.stored, skipped: [...files.stored.skipped, ...onServers] };
      }
      throwIfAborted(signal);
      const snapshot = describe(await shelf.write(manifest), manifest);
      return { snapshot, addedBytes: values.addedBytes + contents.addedBytes, files };
    } catch (error) {
      await shelf.delete([]).catch(() => {});
      if (refusalOf(error).code !== "SNAPSHOT_TOO_LARGE") throw error;
      throw new RuntimeRegistryError(
        "SNAPSHOT_TOO_LARGE",
        `${messageOf(error)} The limit is ${maxBytes} bytes.`,
      );
    }
  }

  async function restore(
    id: string,
    asked: RestoreOptions,
    signal: AbortSignal,
  ): Promise<RestoreResult> {
    const manifest = await shelf.read(id);
    for (const [part, held] of [
      ["variables", manifest.kernels],
      ["files", manifest.files],
    ] as const)
      if (asked[part] && !held)
        throw new RuntimeRegistryError("INVALID_ARGUMENT", `The snapshot ${id} has no ${part}.`);
    const kernels = asked.variables === false ? undefined : manifest.kernels;
    const files = asked.files === false ? undefined : manifest.files;
    const restored = { variables: kernels !== undefined, files: files !== undefined };
    if (files && !asked.force && !(await workspace.isFromHere(files))) {
      throw new RuntimeRegistryError(
        "SNAPSHOT_INCOMPATIBLE",
        `The snapshot's files are those of ${files.workspace}, and the workspace is ${state.cwd}.`,
      );
    }
    const { rules } = state.starter;
    const runtimes = await variables.check(kernels ?? {}, asked.trust === true, signal);
    const wanted = files && { id, ...(await workspace.read(id)) };

    const { snapshot: previous, files: now } = await take(restored, signal).catch((error) => {
      const { code } = refusalOf(error);
      throw new RuntimeRegistryError(
        code,
        `Nothing was restored, since the present state could not be saved first. ${messageOf(error)}`,
      );
    });
    try {
      // Files come first, since the variables may need the workspace's modules.
      const { skipped, left } =
        wanted && now
          ? await workspace.restore({ id: previous.id, ...now }, wanted, asked.force === true)
          : { skipped: [], left: [] };
      const values = await shelf.chunks("variables");
      const lacking = kernels ? await variables.load(kernels, runtimes, rules, values, signal) : [];
      if (wanted) await shelf.setRestoring(undefined);
      // A file that was left in place is no news, unless it has changed.
      const unseen = files?.skipped.filter(
        ({ name }) => wanted?.tree.get(name)?.kind !== "unsaved",
      );
      const all = [...lacking, ...(unseen ?? []), ...skipped];
      return { ok: true, restored, skipped: all, left, previous };
    } catch (error) {
      try {
        await workspace.rollBack();
      } catch {
        const advice = `Some files have changed. The snapshot ${previous.id} has them as they were.`;
        return { ...refusalOf(error), error: `${messageOf(error)} ${advice}`, previous };
      }
      await shelf.delete([previous.id]);
      throw error;
    }
  }

  return {
    async close(forget) {
      closing.abort();
      await working;
      await workspace.tracker.close();
      if (!forget) return;
      workspace.forget();
      await shelf.clear();
    },
    snapshot: ({ variables = true, files = false, signal } = {}) =>
      betweenCells(signal, async (signal) => {
        const { snapshot, addedBytes } = await take({ variables, files }, signal);
        return { ok: true, ...snapshot, addedBytes };
      }),
    restore: (id, options = {}) =>
      betweenCells(options.signal, (signal) => restore(id, options, signal)),
    snapshots: async () => (await shelf.all()).map(({ id, manifest }) => describe(id, manifest)),
    savedFiles: (id) => workspace.list(id),
    copyFiles: (id, folder, paths) => workspace.copy(id, folder, paths),
    deleteSnapshots: (ids) =>
      betweenCells(undefined, async () => {
        if (ids !== undefined && !Array.isArray(ids))
          throw new RuntimeRegistryError("INVALID_ARGUMENT", "Expected an array of snapshot ids.");
        const freedBytes = await shelf.delete(ids ?? (await shelf.ids()));
        if ((await shelf.ids()).length === 0) workspace.forget();
        return { ok: true, freedBytes };
      }),
  };
}
