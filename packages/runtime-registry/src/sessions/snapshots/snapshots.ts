import { isRemote } from "../../discovery/remote/address.ts";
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
import { readTree, skippedIn, storeTree, type Tree, WorkspaceFiles } from "./files.ts";
import { type Manifest, Shelf } from "./shelf.ts";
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

/** Each waits for the cells that were sent before it. */
export interface Snapshots {
  snapshot(options?: Scope): Promise<SnapshotResult>;
  /** `trust` loads variables from a sandbox into a kernel with more rights. That runs their code. */
  restore(id: string, options?: Scope & { trust?: boolean }): Promise<RestoreResult>;
  /** Oldest first. One whose manifest cannot be read is left out. */
  snapshots(): Promise<Snapshot[]>;
  /** Deletes these, or all of the session's. An id that is gone already is no failure. */
  deleteSnapshots(ids?: string[]): Promise<{ ok: true; freedBytes: number } | Refusal>;
}

export interface SnapshotSettings {
  root: string;
  maxBytes?: number;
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
  { root, maxBytes = DEFAULT_MAX_BYTES }: SnapshotSettings,
): Snapshots & { close(forget: boolean): Promise<void> } {
  if (!(maxBytes >= 0))
    throw new RuntimeRegistryError(
      "INVALID_ARGUMENT",
      `Expected a size as maxSnapshotBytes; got ${maxBytes}.`,
    );
  const closing = new AbortController();
  let working: Promise<unknown> | undefined;
  const shelf = new Shelf(root, state.id);
  const variables = new SessionVariables(state, environments);
  const workspace = new WorkspaceFiles(state.cwd, () => [
    root,
    ...(state.starter.rules.sandbox?.hidden ?? []),
  ]);

  async function betweenCells<T>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | Refusal> {
    const turns = LANGUAGES.map((language) => queue.acquire(language, "exclusive", signal));
    try {
      await Promise.all(turns);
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
  ): Promise<{ snapshot: Snapshot; addedBytes: number; tree?: Tree }> {
    const [values, contents] = [await shelf.chunks("variables"), await shelf.chunks("files")];
    try {
      const manifest: Manifest = { createdAt: new Date().toISOString() };
      const files = scope.files ? await workspace.save(contents, maxBytes, signal) : undefined;
      if (files) {
        const { tree, bytes } = files;
        const onServers = Object.values(await state.refresh())
          .filter(({ runtimeId }) => isRemote(runtimeId))
          .map(({ label }) => ({
            name: "the server's files",
            reason: `snapshots do not reach ${label}`,
          }));
        const skipped = [...skippedIn(tree), ...onServers];
        manifest.files = { tree: await storeTree(tree, contents), bytes, skipped };
      }
      if (scope.variables)
        manifest.kernels = await variables.save(values, maxBytes - (files?.bytes ?? 0), signal);
      throwIfAborted(signal);
      const snapshot = describe(await shelf.write(manifest), manifest);
      return { snapshot, addedBytes: values.addedBytes + contents.addedBytes, tree: files?.tree };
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
    asked: Scope & { trust?: boolean },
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
    const { rules } = state.starter;
    const runtimes = await variables.check(kernels ?? {}, asked.trust === true, signal);
    const wanted = files && (await readTree(files.tree, await shelf.chunks("files")));

    const { snapshot: previous, tree } = await take(restored, signal).catch((error) => {
      const { code } = refusalOf(error);
      throw new RuntimeRegistryError(
        code,
        `Nothing was restored, since the present state could not be saved first. ${messageOf(error)}`,
      );
    });
    const contents = await shelf.chunks("files");
    try {
      // Files come first, since the variables may need the workspace's modules.
      const blocked = wanted && tree ? await workspace.apply(tree, wanted, contents) : [];
      const values = await shelf.chunks("variables");
      const lacking = kernels ? await variables.load(kernels, runtimes, rules, values, signal) : [];
      return {
        ok: true,
        restored,
        skipped: [...lacking, ...(files?.skipped ?? []), ...blocked],
        previous,
      };
    } catch (error) {
      try {
        if (tree)
          await workspace.apply((await workspace.save(contents, Infinity)).tree, tree, contents);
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
      if (forget) await shelf.clear();
    },
    snapshot: ({ variables = true, files = false, signal } = {}) =>
      betweenCells(signal, async (signal) => {
        const { snapshot, addedBytes } = await take({ variables, files }, signal);
        return { ok: true, ...snapshot, addedBytes };
      }),
    restore: (id, options = {}) =>
      betweenCells(options.signal, (signal) => restore(id, options, signal)),
    async snapshots() {
      const found: Snapshot[] = [];
      for (const id of await shelf.ids())
        await shelf.read(id).then(
          (manifest) => found.push(describe(id, manifest)),
          () => {},
        );
      return found.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
    },
    deleteSnapshots: (ids) =>
      betweenCells(undefined, async () => {
        if (ids !== undefined && !Array.isArray(ids))
          throw new RuntimeRegistryError("INVALID_ARGUMENT", "Expected an array of snapshot ids.");
        return { ok: true, freedBytes: await shelf.delete(ids ?? (await shelf.ids())) };
      }),
  };
}
