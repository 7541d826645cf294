import { notify } from "../callbacks.ts";
import { scopeOf } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import { Journal } from "../journal/journal.ts";
import { reconcile } from "../journal/reconcile.ts";
import { describeMachine, futureRealpath } from "../machine/machine.ts";
import {
  type CreateOptions,
  create,
  createDefault,
  type EnvironmentResult,
  remove,
  repair,
} from "../managed/environments.ts";
import { changePackages, type InstallResult } from "../packages/change.ts";
import { installedPackages } from "../packages/installed.ts";
import { createSession, type Session } from "../session/session.ts";
import { SessionState } from "../session/session-state.ts";
import type {
  EnvPackage,
  NotebookLanguage,
  RuntimeEnablement,
  RuntimeUsage,
} from "../shapes/schemas.ts";
import { createFileStore } from "../state/file-store.ts";
import { settingsDocument } from "../state/settings.ts";
import { assertEnabled, assertRunnable, Catalog } from "./catalog.ts";
import {
  type AuthorizeOptions,
  authorize,
  type DisableOptions,
  type Disabling,
  deauthorize,
  disable,
  enable,
} from "./consent.ts";
import type { Context } from "./context.ts";
import type { RegistryEvent, WorkOptions } from "./events.ts";
import { Launcher } from "./launcher.ts";
import { Leases } from "./leases.ts";
import { type ListedInterpreter, type ListOptions, listRuntimes } from "./listing.ts";
import type { OpenRegistryOptions } from "./options.ts";
import { register, unregister } from "./registered-paths.ts";
import { receiptOf, type Target, unresolved } from "./target.ts";

export interface SessionOptions {
  /** The kernels' working directory, also searched for environments. Default: the process's. */
  cwd?: string;
}

/** Wherever a `runtime` is asked for, give its id, a path to it, or a managed environment's name. */
export interface Registry {
  list(options?: ListOptions): Promise<ListedInterpreter[]>;
  /** Allows the runtime to be started, then starts it once to see that it works. */
  enable(runtime: string): Promise<ListedInterpreter>;
  /** Resolves once the choice is saved and no new work is admitted. */
  disable(runtime: string, options?: DisableOptions): Promise<Disabling>;
  /** Allows installs into an enabled external runtime. */
  authorize(runtime: string, options?: AuthorizeOptions): Promise<ListedInterpreter>;
  deauthorize(runtime: string): Promise<ListedInterpreter>;
  /** Adds a path to every later search. That grants nothing. */
  register(path: string): Promise<void>;
  unregister(path: string): Promise<void>;
  enablement(): Promise<Record<NotebookLanguage, RuntimeEnablement>>;
  packages(runtime: string, options?: { signal?: AbortSignal }): Promise<EnvPackage[]>;
  install(runtime: string, specs: string[], options?: WorkOptions): Promise<InstallResult>;
  uninstall(runtime: string, names: string[], options?: WorkOptions): Promise<InstallResult>;
  create(options: CreateOptions): Promise<EnvironmentResult>;
  /** Builds `default-python` or `default-r`, unless it is there. */
  createDefault(language: NotebookLanguage, options?: WorkOptions): Promise<EnvironmentResult>;
  remove(runtime: string, options?: WorkOptions): Promise<EnvironmentResult>;
  /** Rebuilds a managed environment. An external one is only started again, and cleared. */
  repair(runtime: string, options?: WorkOptions): Promise<EnvironmentResult>;
  /** The way out of an unreadable journal, or of a record whose installer cannot be traced. */
  resetJournal(): Promise<void>;
  /** The same object for one id, until it is closed. Stored bindings load on first use. */
  session(id: string, options?: SessionOptions): Session;
  /** How many loaded sessions use the runtime. */
  usage(runtimeId: string): RuntimeUsage;
  /** Returns the way to unsubscribe. */
  subscribe(listener: (event: RegistryEvent) => void): () => void;
  /** Stops every kernel, refuses waiting work, and waits for running installers. */
  close(): Promise<void>;
}

/** Opens the registry at a root, and first cleans up after any process that crashed there. */
export async function openRegistry(options: OpenRegistryOptions): Promise<Registry> {
  const listeners = new Set<(event: RegistryEvent) => void>();
  const context = await assemble(options, (event) => {
    for (const listener of listeners) notify(listener, event);
  });
  const { catalog, journal, leases, sessions } = context;
  const { path } = catalog.machine;
  const handles = new Map<string, { session: Session; cwd: string }>();
  let closed: RuntimeRegistryError | undefined;
  await journal.recover();

  const change =
    (action: "install" | "uninstall"): Registry["install"] =>
    (runtime, specs, work = {}) => {
      const locate = (): Promise<Target> => namedTarget(catalog, runtime);
      return changePackages(context, action, specs, work, { first: locate, again: locate });
    };

  return {
    list: (scan = {}) => listRuntimes(context, scan),
    enable: (runtime) => (closed ? Promise.reject(closed) : enable(context, runtime)),
    disable: (runtime, how = {}) => disable(context, runtime, how),
    authorize: (runtime, grant = {}) =>
      closed ? Promise.reject(closed) : authorize(context, runtime, grant),
    deauthorize: (runtime) => deauthorize(context, runtime),
    register: (target) => register(context, target),
    unregister: (target) => unregister(context, target),
    enablement: async () => structuredClone((await catalog.settings()).enablement),
    async packages(reference, { signal } = {}) {
      const runtime = await catalog.resolve(reference);
      if (runtime.missing) assertRunnable(runtime);
      return leases.hold(scopeOf(runtime), "shared", signal, () =>
        installedPackages(context, runtime),
      );
    },
    install: change("install"),
    uninstall: change("uninstall"),
    create: (request) => create(context, request),
    createDefault: (language, work = {}) => createDefault(context, language, work),
    remove: (runtime, work = {}) => remove(context, runtime, work),
    repair: (runtime, work = {}) => repair(context, runtime, work),
    resetJournal: () => journal.reset(),
    session(id, { cwd } = {}) {
      if (closed) throw closed;
      const existing = handles.get(id);
      if (existing && cwd !== undefined && path.resolve(cwd) !== existing.cwd) {
        throw new RuntimeRegistryError(
          "INVALID_ARGUMENT",
          `The session ${JSON.stringify(id)} is open in ${existing.cwd}. Close it before moving it to ${cwd}.`,
        );
      }
      if (existing) return existing.session;
      const state = new SessionState(context, id, path.resolve(cwd ?? "."));
      const session = createSession(
        context,
        state,
        () => handles.get(id)?.session === session && handles.delete(id),
      );
      sessions.add(state);
      handles.set(id, { session, cwd: state.cwd });
      return session;
    },
    usage(runtimeId) {
      const counts = { running: 0, idle: 0, dormant: 0 };
      for (const { loaded, languages } of sessions) {
        for (const state of Object.values(languages)) {
          if (loaded && state.runtimeId === runtimeId) counts[state.slot.usage] += 1;
        }
      }
      return counts;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close() {
      closed = new RuntimeRegistryError("REGISTRY_CLOSED", "The registry is closed.");
      const idle = leases.dispose(closed);
      await Promise.all([...handles.values()].map(({ session }) => session.close()));
      await idle;
    },
  };
}

async function assemble(options: OpenRegistryOptions, emit: Context["emit"]): Promise<Context> {
  const machine = describeMachine(options.machine);
  const { path } = machine;
  if (!options.root)
    throw new RuntimeRegistryError(
      "INVALID_ARGUMENT",
      "Expected a directory as the registry's root.",
    );
  const root = await futureRealpath(machine, path.resolve(options.root));
  const envs = await futureRealpath(machine, path.join(root, "envs"));
  const store = options.store ?? createFileStore(path.join(root, "state"));
  const sessions = new Set<SessionState>();
  const catalog = new Catalog(machine, envs, settingsDocument(store), () => {
    emit({ type: "runtimes" });
    // Not awaited: the change may come from a session's own turn. Its next request shows any failure.
    for (const session of sessions) if (session.loaded) session.refresh().catch(() => {});
  });
  const context: Context = {
    options: { ...options, root },
    store,
    catalog,
    sessions,
    emit,
    leases: new Leases(),
    launcher: new Launcher(catalog, options.childEnv ?? {}),
    journal: new Journal(store, (record) => reconcile(context, record)),
  };
  return context;
}

/** A runtime that the host names directly, with no session in between. */
async function namedTarget(catalog: Catalog, reference: string): Promise<Target> {
  const guess = /(^|[\\/-])r(script)?(\.exe)?$/i.test(reference) ? "r" : "python";
  let receipt = unresolved(guess);
  try {
    const standing = await catalog.standingOf(await catalog.resolve(reference));
    if (!standing.marker) assertRunnable(standing.runtime);
    receipt = receiptOf("explicit-binding", standing.runtime);
    assertEnabled(standing);
    return { receipt, standing };
  } catch (refusal) {
    return { receipt, refusal };
  }
}
