import { notify } from "./callbacks.ts";
import { Servers, type TokenLookup } from "./discovery/remote/servers.ts";
import type { InstallResult } from "./environments/change.ts";
import { type Environments, openEnvironments } from "./environments/environments.ts";
import type { InstallerOptions, WorkOptions } from "./environments/job.ts";
import type { ManagedEnvironments } from "./environments/managed.ts";
import { invalidArgument, type Refusal, RuntimeRegistryError, refusalOf } from "./errors.ts";
import { Catalog } from "./grants/catalog.ts";
import { createGrants, type Grants } from "./grants/grants.ts";
import { Launcher } from "./grants/launcher.ts";
import { settingsDocument } from "./grants/settings.ts";
import { namedTarget } from "./grants/target.ts";
import type { StartKernel } from "./kernels/contract.ts";
import { createFileStore } from "./machine/file-store.ts";
import { describeMachine, futureRealpath, type MachineOptions } from "./machine/machine.ts";
import { findSandbox } from "./machine/sandbox.ts";
import type { StateStore } from "./machine/store.ts";
import { type ConfinementOptions, rulesOf, sameRules } from "./sessions/confinement.ts";
import type { Emit, RegistryEvent } from "./sessions/events.ts";
import { KernelStarter } from "./sessions/kernel-starter.ts";
import { OpenSessions } from "./sessions/open-sessions.ts";
import { ServerFolders } from "./sessions/server-folders.ts";
import { createSession, type Session } from "./sessions/session.ts";
import { SessionState } from "./sessions/session-state.ts";
import type { RuntimeUsage } from "./shapes/schemas.ts";

export interface OpenRegistryOptions extends InstallerOptions {
  /** Default: JSON files in `<root>/state`. */
  store?: StateStore;
  /** Needed to run cells: the `/kernel` entry's function, or your own. */
  startKernel?: StartKernel;
  /** Build a default environment when a session first needs it. Default: false. */
  buildDefaults?: boolean;
  /** The token of a registered Jupyter server. It wins over the environment's. */
  jupyterToken?: TokenLookup;
  /** Another platform, environment or file system to search, for tests. */
  machine?: MachineOptions;
}

export interface SessionOptions extends ConfinementOptions {
  /** The kernels' working directory, also searched for environments. Default: the process's. */
  cwd?: string;
  /** The most that one snapshot may hold, variables and files together. Default: 4 GiB. */
  maxSnapshotBytes?: number;
}

export interface DisableOptions {
  /** Kill running cells at once. */
  force?: boolean;
  /** How long running cells may go on before they are killed. Default: 120 000. */
  deadlineMs?: number;
}

export interface Disabling {
  runtimeId: string;
  /** Resolves when no kernel of this registry is left on the runtime. */
  drained: Promise<void>;
}

/** Wherever a `runtime` is asked for, give its id, a path to it, or a managed environment's name. */
export interface Registry extends Omit<Grants, "disable">, ManagedEnvironments {
  /** Resolves once the choice is saved and no new work is admitted. */
  disable(runtime: string, options?: DisableOptions): Promise<Disabling>;
  packages: Environments["packages"];
  packageSources: Environments["packageSources"];
  install(runtime: string, specs: string[], options?: WorkOptions): Promise<InstallResult>;
  uninstall(runtime: string, names: string[], options?: WorkOptions): Promise<InstallResult>;
  /** The way out of an unreadable journal, or of a record whose installer cannot be traced. */
  resetJournal(): Promise<void>;
  /** The same object for one id, until it is closed. Stored bindings load on first use. */
  session(id: string, options?: SessionOptions): Session;
  /** Whether sessions can have a sandbox here. If not, `error` says what to do. */
  checkSandbox(): Promise<{ ok: true } | Refusal>;
  /** How many loaded sessions use the runtime. */
  usage(runtimeId: string): RuntimeUsage;
  /** Returns the way to unsubscribe. */
  subscribe(listener: (event: RegistryEvent) => void): () => void;
  /** Stops every kernel, refuses waiting work, and waits for running installers. */
  close(): Promise<void>;
}

/** Opens the registry at a root, and first cleans up after any process that crashed there. */
export async function openRegistry(options: OpenRegistryOptions): Promise<Registry> {
  if (!options.root) throw invalidArgument("Expected a directory as the registry's root.");
  const machine = describeMachine(options.machine);
  const { path } = machine;
  const root = await futureRealpath(machine, path.resolve(options.root));
  const envs = await futureRealpath(machine, path.join(root, "envs"));
  const store = options.store ?? createFileStore(path.join(root, "state"));
  const listeners = new Set<Emit>();
  const emit: Emit = (event) => {
    for (const listener of listeners) notify(listener, event);
  };
  const sessions = new OpenSessions();
  const onChange = (): void => {
    emit({ type: "runtimes" });
    sessions.refresh();
  };
  const servers = new Servers(store, machine.env, options.jupyterToken, onChange);
  const catalog = new Catalog(machine, envs, settingsDocument(store), servers, onChange);
  const launcher = new Launcher(catalog, options.childEnv ?? {});
  const grants = createGrants(catalog, launcher, () => emit({ type: "runtimes" }));
  const environments = await openEnvironments(
    catalog,
    launcher,
    store,
    { ...options, root },
    sessions,
    (runtimeId) => emit({ type: "packages", runtimeId }),
    () => [...sessions].map(({ cwd }) => cwd),
  );
  const handles = new Map<string, { session: Session; starter: KernelStarter }>();
  let closed: RuntimeRegistryError | undefined;

  const change =
    (action: "install" | "uninstall"): Registry["install"] =>
    (runtime, specs, work = {}) =>
      environments.changePackages(action, specs, work, () => namedTarget(catalog, runtime));

  function openSession(id: string, cwd: string, asked: SessionOptions): Session {
    const place = { root, cwd, rules: rulesOf(asked) };
    const folders = new ServerFolders(machine, servers, store, { id, root, cwd });
    const starter = new KernelStarter(machine, launcher, options.startKernel, folders, place);
    const state = new SessionState(id, cwd, catalog, launcher, store, starter, emit);
    // An earlier session with this id may still be closing, and about to delete the bindings.
    for (const earlier of sessions) if (earlier.id === id) state.waitFor(earlier);
    const onClose = (closing: Promise<void>): Promise<void> => {
      if (handles.get(id)?.session === session) handles.delete(id);
      return closing.finally(() => sessions.delete(state));
    };
    const settings = {
      root,
      maxBytes: asked.maxSnapshotBytes,
      buildDefaults: options.buildDefaults,
    };
    const session = createSession(state, grants.list, environments, settings, onClose);
    sessions.add(state);
    handles.set(id, { session, starter });
    return session;
  }

  return {
    ...grants,
    ...environments.managed(),
    enable: (runtime) => (closed ? Promise.reject(closed) : grants.enable(runtime)),
    authorize: (...request) => (closed ? Promise.reject(closed) : grants.authorize(...request)),
    async disable(reference, { force, deadlineMs } = {}) {
      const runtime = await grants.disable(reference);
      const { drained } = await sessions.revoke(runtime, force ? 0 : deadlineMs);
      return { runtimeId: runtime.envId, drained };
    },
    packages: environments.packages,
    packageSources: environments.packageSources,
    install: change("install"),
    uninstall: change("uninstall"),
    resetJournal: environments.resetJournal,
    checkSandbox: () => findSandbox(machine).then(() => ({ ok: true }), refusalOf),
    session(id, asked = {}) {
      const { cwd } = asked;
      if (closed) throw closed;
      const existing = handles.get(id);
      if (existing && cwd !== undefined && path.resolve(cwd) !== existing.session.cwd) {
        throw invalidArgument(
          `The session ${JSON.stringify(id)} is open in ${existing.session.cwd}. Close it before moving it to ${cwd}.`,
        );
      }
      const rules = existing?.starter.rules;
      if (rules && !sameRules(rules, rulesOf(asked, rules))) {
        throw invalidArgument(
          `The session ${JSON.stringify(id)} is open with another sandbox or memory cap. Use its confine method to change that.`,
        );
      }
      return existing?.session ?? openSession(id, path.resolve(cwd ?? "."), asked);
    },
    usage: (runtimeId) => sessions.usage(runtimeId),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close() {
      closed = new RuntimeRegistryError("REGISTRY_CLOSED", "The registry is closed.");
      const idle = environments.close(closed);
      await Promise.all([...handles.values()].map(({ session }) => session.close()));
      await idle;
    },
  };
}
