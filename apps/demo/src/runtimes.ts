import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { isUnder, suggestRuntime } from "@benchwork/notebook-session";
import {
  discoverInterpreters,
  type EnvironmentResult,
  type InstallResult,
  isRemote,
  type ListedInterpreter,
  type Registry,
  type RuntimeUsage,
  type ServerOptions,
  type WorkOptions,
} from "@benchwork/runtime-registry";
import type { Changes } from "./changes.ts";
import { DemoError } from "./errors.ts";

const MAX_TASKS = 10;
/** The registry would list any file that is added as a Python, so its name is checked here. */
const INTERPRETER_NAME = /^(python|pypy|r(script)?(\.exe)?$)/i;

const noRuntime = (message: string): DemoError => new DemoError("no_runtime", message);
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** A change to an environment. These can take minutes, so they outlive their request. */
export interface Task {
  id: number;
  title: string;
  action: "install" | "uninstall" | "create" | "remove" | "repair";
  /** The runtime as the request named it. A new environment has none. */
  runtime?: string;
  state: "running" | "done" | "failed";
  /** A cancelled task has also failed. */
  isCancelled: boolean;
  message: string;
  log: string;
  /** A kernel may still hold the version that was replaced. */
  needsRestart?: boolean;
  /** What a refused uninstall would have taken along. */
  dependents?: string[];
  packages?: string[];
}

export type Runtime = ListedInterpreter & { usage: RuntimeUsage };

export interface RuntimesView {
  runtimes: Runtime[];
  /** The id of the Python that the first screen offers. */
  suggested: string | null;
  tasks: Task[];
  /** The interpreters and project folders that the user added. */
  addedPaths: string[];
  /** The Jupyter servers that the user added, and what is wrong with each. */
  servers: { address: string; problem?: string }[];
  startFolder: string;
}

export interface RuntimeFolders {
  /** Where the demo was started. Its environments are listed. */
  start: string;
  /** The folder that holds every session's workspace. */
  workspaces: string;
}

/** The registry as the Runtimes page sees it. */
export class Runtimes {
  readonly registry: Registry;
  readonly #changes: Changes;
  readonly #folders: RuntimeFolders;
  readonly #running = new Map<number, AbortController>();
  #tasks: Task[] = [];

  constructor(registry: Registry, changes: Changes, folders: RuntimeFolders) {
    this.registry = registry;
    this.#changes = changes;
    this.#folders = folders;
    registry.subscribe((event) => {
      changes.announce(event.type === "packages" ? `packages/${event.runtimeId}` : "runtimes");
    });
  }

  async view(workspace?: string): Promise<RuntimesView> {
    const { start, workspaces } = this.#folders;
    const problems = new Map<string, string>();
    const listed = await this.registry.list({
      workspace,
      projects: [start],
      onDiagnostic: ({ source, message }) => problems.set(source, message),
    });
    const added = await this.registry.registeredPaths();
    const addedPaths = added.filter((location) => !isRemote(location));
    const trusted = listed.filter((runtime) => runtime.enabled || !isUnder(addedPaths, runtime));
    return {
      runtimes: listed.map((runtime) => ({
        ...runtime,
        usage: this.registry.usage(runtime.envId),
      })),
      suggested: suggestRuntime("python", trusted, [workspaces, start])?.envId ?? null,
      tasks: this.#tasks,
      addedPaths,
      servers: added
        .filter(isRemote)
        .map((address) => ({ address, problem: problems.get(address) })),
      startFolder: start,
    };
  }

  /** Lists an interpreter, or a project's environments, from now on. That enables nothing. */
  async add(location: string): Promise<{ found: string[] }> {
    const typed = location.trim().replace(/^(["'])(.*)\1$/, "$2");
    if (isRemote(typed))
      throw noRuntime('That is an address. Give it under "Add a Jupyter server".');
    const path = resolve(this.#folders.start, typed.replace(/^~(?=$|[\\/])/, homedir));
    if (!existsSync(path)) throw new DemoError("not_found", `There is nothing at ${path}.`);
    if (!isFolder(path) && !INTERPRETER_NAME.test(basename(path)))
      throw noRuntime(`Expected a folder, or a python or R program; got ${path}.`);
    const all = await discoverInterpreters({ paths: [path] });
    const found = all.filter((runtime) => isUnder([path], runtime));
    if (!found.some(({ runnable }) => runnable)) {
      const reason = `There is no Python or R in ${path}, or up to three folders below it.`;
      throw noRuntime(found[0]?.detail ?? reason);
    }
    await this.registry.register(path);
    return { found: found.map(({ label }) => label) };
  }

  /** Lists a Jupyter server's kernelspecs from now on. That enables nothing. */
  async addServer(address: string, options: ServerOptions): Promise<void> {
    if (!isRemote(address))
      throw noRuntime("Expected an address that starts with https:// or http://.");
    await this.registry.register(address, { tokenVariable: false, ...options });
  }

  async enable(runtime: string): Promise<ListedInterpreter> {
    const enabled = await this.registry.enable(runtime);
    if (enabled.runnable) return enabled;
    throw new DemoError("not_runnable", `${enabled.interpreterPath}: ${enabled.detail}`);
  }

  start(
    what: Pick<Task, "action" | "runtime" | "packages">,
    subject: string,
    work: (options: WorkOptions) => Promise<InstallResult | EnvironmentResult>,
  ): void {
    if (this.#running.size >= MAX_TASKS)
      throw new DemoError("busy", `${MAX_TASKS} tasks are running`);
    const id = (this.#tasks[0]?.id ?? 0) + 1;
    const task: Task = {
      id,
      title: `${what.action.replace(/^./, (first) => first.toUpperCase())} ${subject}`,
      ...what,
      state: "running",
      isCancelled: false,
      message: "Starting",
      log: "",
    };
    this.#tasks = [task, ...this.#tasks].filter(
      (old, at) => at < MAX_TASKS || old.state === "running",
    );
    const update = (change: Partial<Task>): void => {
      Object.assign(task, change);
      this.#changes.announce("runtimes");
    };
    const cancellation = new AbortController();
    const { signal } = cancellation;
    this.#running.set(id, cancellation);
    work({ signal, onProgress: ({ message }) => update({ message }) })
      .then(
        (result) => {
          // An environment that is given the same name must not show this one's messages.
          if (result.ok && what.action === "remove")
            this.#tasks = this.#tasks.filter((old) => old === task || old.runtime !== what.runtime);
          const sources = result.sources?.map(({ location }) => `Source: ${location}`) ?? [];
          update({
            state: result.ok ? "done" : "failed",
            isCancelled: !result.ok && signal.aborted,
            message: outcomeOf(what.action, subject, result),
            log: [...sources, result.log].join("\n").trim(),
            ...("changes" in result && {
              needsRestart: result.needsRestart,
              dependents: result.dependents,
            }),
          });
        },
        (error: Error) => update({ state: "failed", message: error.message }),
      )
      .finally(() => this.#running.delete(id));
    this.#changes.announce("runtimes");
  }

  /** A task that has just ended is left as it is. */
  cancel(id: number): void {
    this.#running.get(id)?.abort();
  }

  close(): Promise<void> {
    for (const id of this.#running.keys()) this.cancel(id);
    return this.registry.close();
  }
}

function outcomeOf(
  action: Task["action"],
  subject: string,
  result: InstallResult | EnvironmentResult,
): string {
  if (!result.ok) {
    if ("dependents" in result)
      return `Nothing was removed, since these need ${subject}: ${result.dependents?.join(", ")}.`;
    return result.code === "ENV_IN_USE"
      ? "A session uses it. Switch each such session to another runtime, or delete it, first."
      : result.error;
  }
  if (!("changes" in result))
    return action === "create"
      ? `Created ${subject}. To run a session's cells in it, choose it below.`
      : `${action === "remove" ? "Removed" : "Repaired"} ${subject}.`;
  const changes = result.changes.map(({ name, before, after }) =>
    !after
      ? `removed ${name}`
      : before
        ? `changed ${name} from ${before} to ${after}`
        : `installed ${name} ${after}`,
  );
  return `Done: ${changes.join(", ") || "nothing changed"}.`;
}
