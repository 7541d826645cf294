import pLimit from "p-limit";
import { untrustedMark } from "../discovery/managed-layout.ts";
import { serverOf } from "../discovery/remote/address.ts";
import type { JupyterServer } from "../discovery/remote/jupyter-server.ts";
import { isConda, type Runtime, scopeOf } from "../discovery/runtime.ts";
import { messageOf, RuntimeRegistryError } from "../errors.ts";
import type { Variables } from "../machine/machine.ts";
import { runProgram } from "../machine/run-program.ts";
import { confine, findSandbox } from "../machine/sandbox.ts";
import { assertEnabled, assertLocal, type Catalog } from "./catalog.ts";
import { activate, childEnvironment } from "./child-env.ts";
import { type Probe, probe } from "./probe.ts";
import { runtimeFolders } from "./runtime-folders.ts";

interface Stamped<T> {
  stamp: string;
  value: T;
}

/** Whatever starts a runtime's programs gets their variables here, which fails if it is disabled. */
export class Launcher {
  readonly #catalog: Catalog;
  readonly #extra: Variables;
  readonly #activations = new Map<string, Stamped<Variables>>();
  readonly #probes = new Map<string, Stamped<Probe | string> & { libraries?: string }>();
  readonly #limitProbes = pLimit(8);

  constructor(catalog: Catalog, extra: Variables) {
    this.#catalog = catalog;
    this.#extra = extra;
  }

  /** The server on which a remote runtime's kernels may be started. */
  async server(runtime: Runtime): Promise<JupyterServer> {
    await this.#assertAdmitted(runtime);
    return this.#catalog.servers.connect(serverOf(runtime.envId));
  }

  /** Throws unless the runtime works. Gives its version, which a server does not tell. */
  async verify(runtime: Runtime): Promise<string | undefined> {
    if (runtime.kind !== "remote") return (await this.probe(runtime)).version;
    const failure = await this.#catalog.servers.refresh(serverOf(runtime.envId));
    if (failure) throw new RuntimeRegistryError("RUNTIME_NOT_RUNNABLE", failure);
    await this.#assertAdmitted(runtime);
    return undefined;
  }

  async environment(runtime: Runtime): Promise<Variables> {
    assertLocal(runtime);
    const { machine } = this.#catalog;
    const plain = childEnvironment(machine, this.#extra, runtime);
    const prefix = !machine.windows && isConda(runtime) ? runtime.prefix : undefined;
    const scripts = prefix && machine.path.join(prefix, "etc/conda/activate.d");
    const stamp = await this.#stamp(scripts);
    await this.#assertAdmitted(runtime);
    if (!scripts || stamp === "") return plain;

    const known = this.#activations.get(scripts);
    if (known?.stamp === stamp) return known.value;
    const value = await activate(scripts, plain, this.runner(runtime));
    this.#activations.set(scripts, { stamp, value });
    await this.#assertAdmitted(runtime);
    return value;
  }

  /**
   * Runs the registry's own short programs in a runtime: in the sandbox, if a sandboxed session
   * has chosen some of a managed environment's packages.
   */
  runner(runtime: Runtime, alsoReadable: string[] = []): typeof runProgram {
    const { machine } = this.#catalog;
    if (runtime.provenance === "user-own") return runProgram;
    return async (program, options) => {
      if (!(await machine.fs.stat(untrustedMark(scopeOf(runtime)))))
        return runProgram(program, options);
      const bwrap = await findSandbox(machine);
      const readable = [...(await runtimeFolders(machine, runtime)), ...alsoReadable];
      const plan = { program: bwrap, network: false, home: machine.home, hidden: [], writable: [] };
      return runProgram(confine(program, { ...plan, readable }), options);
    };
  }

  /** Starts the interpreter, unless it has answered since its files last changed. */
  async probe(runtime: Runtime, { fresh = false } = {}): Promise<Probe> {
    const known = fresh ? undefined : await this.lastProbe(runtime);
    if (typeof known === "object") return known;
    const stamp = await this.#stamp(runtime.interpreterPath, runtime.markerFile);
    try {
      const value = await this.#limitProbes(async () =>
        probe(
          this.#catalog.machine,
          runtime,
          await this.environment(runtime),
          this.runner(runtime),
        ),
      );
      const libraries = await this.#stamp(...value.libraries);
      this.#probes.set(runtime.envId, { stamp, value, libraries });
      return value;
    } catch (error) {
      if (error instanceof RuntimeRegistryError && error.code === "RUNTIME_NOT_RUNNABLE") {
        this.#probes.set(runtime.envId, { stamp, value: messageOf(error) });
      }
      throw error;
    }
  }

  /** Asks again if a library has changed too, as installing an editable project makes it. */
  async currentProbe(runtime: Runtime): Promise<Probe> {
    const stamp = await this.#stamp(...(await this.probe(runtime)).libraries);
    return this.probe(runtime, { fresh: stamp !== this.#probes.get(runtime.envId)?.libraries });
  }

  /** A failure is remembered, and shows as the listing's `detail`. */
  async tryProbe(runtime: Runtime): Promise<Probe | undefined> {
    return runtime.problem === undefined ? this.probe(runtime).catch(() => undefined) : undefined;
  }

  /** The library's real path, if R says at this moment that it is one of the user's own. */
  async personalLibrary(runtime: Runtime, library: string | undefined): Promise<string> {
    const { fs, path } = this.#catalog.machine;
    const { personalRLibraries = [] } = await this.probe(runtime, { fresh: true });
    const real = library && path.isAbsolute(library) ? await fs.realpath(library) : undefined;
    if (real && personalRLibraries.includes(real)) return real;
    const advice =
      personalRLibraries.length > 0
        ? `Choose from: ${personalRLibraries.join(", ")}`
        : 'It has none yet. Make one in R with dir.create(Sys.getenv("R_LIBS_USER"), recursive = TRUE).';
    throw new RuntimeRegistryError(
      "INVALID_LIBRARY",
      `Expected the absolute path of a writable personal library in .libPaths() of ${runtime.label}; got ${library ?? "none"}. ${advice}`,
    );
  }

  /** The last answer or the last failure's message, while the files are as they were then. */
  async lastProbe(runtime: Runtime): Promise<Probe | string | undefined> {
    const known = this.#probes.get(runtime.envId);
    if (!known) return undefined;
    return known.stamp === (await this.#stamp(runtime.interpreterPath, runtime.markerFile))
      ? known.value
      : undefined;
  }

  async #assertAdmitted({ language, envId }: Runtime): Promise<void> {
    const standing = await this.#catalog.assess(language, envId);
    assertEnabled(standing);
    const { missing, problem = "" } = standing.runtime;
    if (missing) throw new RuntimeRegistryError("RUNTIME_NOT_RUNNABLE", problem);
  }

  async #stamp(...files: (string | undefined)[]): Promise<string> {
    const { fs } = this.#catalog.machine;
    const statuses = await Promise.all(
      files.map((file) => (file ? fs.stat(file).catch(() => undefined) : undefined)),
    );
    return statuses
      .map((status) => status && `${status.size}:${status.mtimeMs}:${status.ino}`)
      .join();
  }
}
