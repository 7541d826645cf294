import { isDeepStrictEqual } from "node:util";
import type { Runtime } from "../discovery/runtime.ts";
import { RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import type { Launcher } from "../grants/launcher.ts";
import type { Kernel, KernelLaunch, StartKernel } from "../kernels/contract.ts";
import { limitsOf } from "../kernels/limits.ts";
import type { Machine } from "../machine/machine.ts";
import type { SandboxPlan } from "../machine/sandbox.ts";
import { confinementOf } from "../shapes/confinement.ts";
import { planSandbox, type Rules } from "./confinement.ts";
import { CellSandbox } from "./sandbox/cell-sandbox.ts";
import { guarded } from "./sandbox/guarded-kernel.ts";
import type { ServerFolders } from "./server-folders.ts";

/** Starts one session's kernels, under the session's rules. */
export class KernelStarter {
  rules: Rules;
  readonly folders: ServerFolders;
  readonly #machine: Machine;
  readonly #launcher: Launcher;
  readonly #startKernel: StartKernel | undefined;
  readonly #root: string;
  readonly #cwd: string;

  constructor(
    machine: Machine,
    launcher: Launcher,
    startKernel: StartKernel | undefined,
    folders: ServerFolders,
    { root, cwd, rules }: { root: string; cwd: string; rules: Rules },
  ) {
    this.#machine = machine;
    this.#launcher = launcher;
    this.#startKernel = startKernel;
    this.#root = root;
    this.#cwd = cwd;
    this.folders = folders;
    this.rules = rules;
  }

  plan(rules: Rules): Promise<SandboxPlan | undefined> {
    return planSandbox(this.#machine, this.#root, this.#cwd, rules);
  }

  async start(runtime: Runtime, signal: AbortSignal): Promise<Kernel> {
    const { rules } = this;
    const startKernel = this.#startKernel;
    if (!startKernel) {
      throw new RuntimeRegistryError(
        "KERNEL_UNAVAILABLE",
        'To run cells, give openRegistry the startKernel of "@benchwork/runtime-registry/kernel".',
      );
    }
    if (runtime.kind === "remote") return this.#startRemote(startKernel, runtime, signal);
    const { language, envId: runtimeId, interpreterPath } = runtime;
    const base = await this.plan(rules);
    const probe = base && (await this.#launcher.currentProbe(runtime));
    const env = await this.#launcher.environment(runtime);
    const guard =
      base && probe && (await CellSandbox.prepare(this.#machine, base, { runtime, probe, env }));
    const sandbox = guard?.plan;
    throwIfAborted(signal);
    const { memoryMiB } = rules;
    const confined = (sandbox || memoryMiB) && { sandbox, memoryMiB };
    const cwd = sandbox?.writable[0] ?? this.#cwd;
    const launch = { language, runtimeId, interpreterPath, cwd, env, signal, ...confined };
    const kernel = await startKernel(launch);
    if (!confined || isDeepStrictEqual(kernel.confinement, confinementOf(rules)))
      return guard ? guarded(kernel, guard, language) : kernel;
    await kernel.stop();
    throw new RuntimeRegistryError(
      "SANDBOX_UNAVAILABLE",
      "This kind of kernel cannot apply the session's sandbox or memory cap, so no cell was run.",
    );
  }

  /** Goes through the host's function too, since that is where its limits are. */
  async #startRemote(
    startKernel: StartKernel,
    runtime: Runtime,
    signal: AbortSignal,
  ): Promise<Kernel> {
    const { language, envId: runtimeId, interpreterPath, label, name: kernelspec = "" } = runtime;
    if (this.rules.sandbox || this.rules.memoryMiB) {
      throw new RuntimeRegistryError(
        "SANDBOX_UNAVAILABLE",
        `The session's sandbox or memory cap cannot be applied to ${label}, which runs on a server, so no cell was run.`,
      );
    }
    const server = await this.#launcher.server(runtime);
    const sync = await this.folders.syncWith(server.address);
    const { startRemoteKernel } = await import("../kernels/remote/start-remote.ts");
    let isRemote = false;
    const startRemote: KernelLaunch["startRemote"] = (limits = {}) => {
      isRemote = true;
      return startRemoteKernel({ server, kernelspec, language, sync, signal }, limitsOf(limits));
    };
    const launch = { language, runtimeId, interpreterPath, cwd: this.#cwd, env: {}, signal };
    const kernel = await startKernel({ ...launch, startRemote });
    if (isRemote) return kernel;
    await kernel.stop();
    throw new RuntimeRegistryError(
      "KERNEL_UNAVAILABLE",
      `The host's startKernel did not call the launch's startRemote, so no cell was run on ${label}.`,
    );
  }
}
