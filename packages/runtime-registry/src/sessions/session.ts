import { scopeOf } from "../discovery/runtime.ts";
import type { InstallResult } from "../environments/change.ts";
import type { Environments } from "../environments/environments.ts";
import type { WorkOptions, WorkspacesOf } from "../environments/job.ts";
import { Leases } from "../environments/leases.ts";
import type { ManagedEnvironments } from "../environments/managed.ts";
import { type Refusal, RuntimeRegistryError, refusalOf } from "../errors.ts";
import { assertIntact, assertLanguage, assertRunnable, LANGUAGES } from "../grants/catalog.ts";
import type { Grants } from "../grants/grants.ts";
import { bindingOf, confirm, standingOf, type Target } from "../grants/target.ts";
import type { CellOptions } from "../kernels/contract.ts";
import { confinementOf } from "../shapes/confinement.ts";
import type { Variable } from "../shapes/inspection.ts";
import type {
  Confinement,
  EnvPackage,
  NotebookLanguage,
  NotebookRuntimeBindings,
  NotebookRuntimeListing,
  RuntimeBindingOperationResult,
  RuntimeTargetReceipt,
} from "../shapes/schemas.ts";
import type { ConfinementOptions } from "./confinement.ts";
import type { FileChanges } from "./files/tracker.ts";
import type { KernelCellResult } from "./kernel-slot.ts";
import type { SessionState } from "./session-state.ts";
import { SessionFiles } from "./snapshots/files.ts";
import { Shelf } from "./snapshots/shelf.ts";
import { createSnapshots, type Snapshots } from "./snapshots/snapshots.ts";

export interface RunOptions extends CellOptions {
  /** Name the workspace's files that changed while the cell ran, as the result's `files`. */
  trackFiles?: boolean;
}

/** `target` names the runtime that the cell went to, or would have. */
export type RunResult = { target: RuntimeTargetReceipt; files?: FileChanges } & (
  | KernelCellResult
  | (Refusal & { status: "refused"; outputs: []; jupyterOutputs: [] })
);

/** What an agent may do. Enabling, authorising, registering and repairing are for the host. */
export interface AgentHandle extends Pick<ManagedEnvironments, "create" | "remove"> {
  /** The enabled runtimes. */
  list(): Promise<NotebookRuntimeListing[]>;
  /** Pins a runtime, unless another one is pinned already. */
  bind(language: NotebookLanguage, runtime: string): Promise<RuntimeBindingOperationResult>;
  /** Pins a runtime in place of any other. That language's variables are lost. */
  switch(language: NotebookLanguage, runtime: string): Promise<RuntimeBindingOperationResult>;
  install(
    language: NotebookLanguage,
    specs: string[],
    options?: WorkOptions,
  ): Promise<InstallResult>;
}

export interface Session extends Omit<AgentHandle, "create" | "remove">, Snapshots {
  readonly id: string;
  /** The workspace: the kernels' working directory. */
  readonly cwd: string;
  /** What the next cell will run under. */
  readonly confinement: Confinement;
  /** Replaces the options that are given. If that changes anything, the kernels are stopped. */
  confine(options: ConfinementOptions): Promise<{ ok: true; confinement: Confinement } | Refusal>;
  /** The packages of the runtime that a language's cells go to. */
  packages(language: NotebookLanguage, options?: { signal?: AbortSignal }): Promise<EnvPackage[]>;
  /** The bindings, with their status as of now. */
  bindings(): Promise<NotebookRuntimeBindings>;
  /** Runs a cell, after the earlier cells of its language. */
  run(language: NotebookLanguage, code: string, options?: RunOptions): Promise<RunResult>;
  /**
   * The files that anything but the session's tracked cells and restores made, changed or deleted
   * since the last call. The first call names them all. Every cell is tracked once a snapshot has files.
   */
  changedByOthers(): Promise<string[]>;
  /** Each variable's name, type and shape, after the earlier cells. Starts no kernel. */
  variables(language: NotebookLanguage): Promise<Variable[]>;
  /** Interrupts the running cell of one language, or of both. */
  interrupt(language?: NotebookLanguage): void;
  /** Stops the kernel of one language, or both. The next cell starts a new one. */
  restart(language?: NotebookLanguage): Promise<void>;
  uninstall(
    language: NotebookLanguage,
    names: string[],
    options?: WorkOptions,
  ): Promise<InstallResult>;
  /** In a sandboxed session, the installers that it starts are confined. */
  agent(): AgentHandle;
  /** Stops the kernels and unloads the session. `forget` also deletes its bindings, its snapshots and its copies on servers. */
  close(options?: { forget?: boolean }): Promise<void>;
}

/** Without a language, both are meant. */
function isOf(only?: NotebookLanguage): (state: { language: NotebookLanguage }) => boolean {
  if (only !== undefined) assertLanguage(only);
  return ({ language }) => language === (only ?? language);
}

/** `onClose` is called when closing begins, with a promise that resolves when it is over. */
export function createSession(
  state: SessionState,
  listRuntimes: Grants["list"],
  environments: Environments,
  settings: { root: string; maxBytes?: number; buildDefaults?: boolean },
  onClose: (closing: Promise<void>) => Promise<void>,
): Session {
  /** Given only in the sandbox, which then holds for the installers too. */
  const workspacesOf: WorkspacesOf = async () =>
    (await state.starter.plan({ sandbox: state.starter.rules.sandbox }))?.writable;
  const { create, createDefault, remove } = environments.managed(workspacesOf);
  const queue = new Leases();
  const shelf = new Shelf(settings.root, state.id);
  const workspace = new SessionFiles(state.cwd, settings.root, shelf, () => state.starter.rules);
  state.starter.folders.asOthers = (work) => workspace.tracker.asOthers(work);
  const { close: closeSnapshots, ...snapshots } = createSnapshots(
    state,
    environments,
    queue,
    { shelf, workspace },
    settings.maxBytes,
  );

  const current = (language: NotebookLanguage): Promise<Target> =>
    state.withTarget(language, (now) => now);

  async function orDefault(target: Target, signal?: AbortSignal): Promise<Target> {
    const { language } = target.receipt;
    const wantsDefault =
      !target.standing && state.loaded && LANGUAGES.includes(language) && !state.bindings[language];
    if (!wantsDefault || !settings.buildDefaults) return target;
    const built = await createDefault(language, { signal });
    if (built.ok) return current(language);
    return { receipt: target.receipt, refusal: new RuntimeRegistryError(built.code, built.error) };
  }

  async function run(
    language: NotebookLanguage,
    code: string,
    { trackFiles, ...cell }: RunOptions = {},
  ): Promise<RunResult> {
    const { signal } = cell;
    // Queued before anything is awaited, so that cells run in the order of the calls.
    const turn = queue.acquire(language, "exclusive", signal);
    const leaveQueue = turn.catch(() => undefined);
    const first = await orDefault(await state.expectedTarget(language), signal);
    try {
      const scope = scopeOf(standingOf(first).runtime);
      const admitted = async (blocker?: Error): Promise<RunResult> => {
        // The promise is wrapped, or `withTarget` would hold its lock for the whole cell.
        const { result, target } = await state.withTarget(language, (now) => {
          const standing = confirm(first, now);
          if (blocker) throw blocker;
          assertIntact(standing);
          assertRunnable(standing.runtime);
          return {
            result: state.languages[language].slot.run(standing.runtime, code, cell),
            target: { ...now.receipt, confinement: confinementOf(state.starter.rules) },
          };
        });
        return { ...(await result), target };
      };
      await turn;
      await workspace.open();
      return await environments.use(scope, signal, async (blocker) => {
        // A workspace that cannot be listed stops no cell, and a restore leaves what that wrote.
        const isTracked = trackFiles || workspace.hasSnapshots;
        const end = isTracked ? await workspace.tracker.begin().catch(() => {}) : undefined;
        const running = admitted(blocker);
        await running.catch(() => {});
        const files = await end?.().catch(() => {});
        return { ...(await running), ...(trackFiles && files && { files }) };
      });
    } catch (thrown) {
      const target = first.receipt;
      return { ...refusalOf(thrown), status: "refused", outputs: [], jupyterOutputs: [], target };
    } finally {
      // Not awaited: a refusal is given at once, even while earlier cells run.
      leaveQueue.then((release) => release?.());
    }
  }

  async function list(): Promise<NotebookRuntimeListing[]> {
    const bindings = await state.refresh();
    const found = await listRuntimes({ workspace: state.cwd });
    return found
      .filter(({ enabled }) => enabled)
      .map((interpreter) => {
        const binding = bindings[interpreter.language];
        const bound = binding?.runtimeId === interpreter.envId;
        const detail = interpreter.repairRequired ? "It needs repair." : interpreter.detail;
        return {
          ...(bound ? binding : bindingOf(interpreter)),
          bound,
          runnable: detail === undefined,
          ...(detail && { detail }),
        };
      });
  }

  const change =
    (action: "install" | "uninstall"): Session["install"] =>
    (language, specs, work = {}) =>
      environments.changePackages(
        action,
        specs,
        work,
        async (when) =>
          when === "first" ? orDefault(await current(language), work.signal) : current(language),
        workspacesOf,
      );

  const shared: Omit<AgentHandle, "create" | "remove"> = {
    list,
    bind: (language, runtime) => state.rebind("bind", language, runtime),
    switch: (language, runtime) => state.rebind("switch", language, runtime),
    install: change("install"),
  };

  return {
    ...shared,
    ...snapshots,
    id: state.id,
    cwd: state.cwd,
    get confinement() {
      return confinementOf(state.starter.rules);
    },
    confine: (options) =>
      state
        .confine(options)
        .then(() => ({ ok: true, confinement: confinementOf(state.starter.rules) }), refusalOf),
    packages: async (language, options) =>
      environments.packages(standingOf(await current(language)).runtime.envId, options),
    bindings: () => state.refresh(),
    run,
    changedByOthers: () => workspace.open().then(() => workspace.tracker.changedByOthers()),
    async variables(language) {
      assertLanguage(language);
      const { slot } = state.languages[language];
      return queue.hold(language, "exclusive", undefined, () => slot.variables());
    },
    interrupt(only) {
      for (const { slot } of state.states.filter(isOf(only))) slot.interrupt();
    },
    restart: async (only) => state.stopKernels(isOf(only)),
    uninstall: change("uninstall"),
    agent: () => ({ ...shared, create, remove }),
    close({ forget = false } = {}) {
      const message = `The session ${JSON.stringify(state.id)} is closed.`;
      queue.dispose(new RuntimeRegistryError("RUNTIME_SESSION_UNAVAILABLE", message));
      return onClose(Promise.all([closeSnapshots(forget), state.close(forget)]).then(() => {}));
    },
  };
}
