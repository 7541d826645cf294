import type { Machine } from "../machine/machine.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import { readCondaPrefix } from "./conda.ts";
import { type Disk, rememberingDisk } from "./disk.ts";
import { managedLanguage, READY_MARKER } from "./managed-layout.ts";
import { isDefaultName } from "./managed-names.ts";
import { candidatesAt, nestedCandidates } from "./project.ts";
import {
  identifyCondaPython,
  identifyPython,
  identifyVenv,
  PYTHON_NAME,
  readVenvConfig,
} from "./python.ts";
import { identifyR, R_NAME } from "./r.ts";
import { condaId, type Installation, labelOf, missingRuntime, type Runtime } from "./runtime.ts";

export interface Sighting {
  runtime: Runtime;
  /** The path that led to it. */
  at: string;
}

/** Tells, from files alone, which runtime a path stands for. It reads each file only once. */
export class Inspector {
  readonly disk: Disk;
  readonly #envs: string | undefined;

  /** `envs` is the real path of the directory that holds the managed environments. */
  constructor(machine: Machine, envs: string | undefined) {
    this.disk = rememberingDisk(machine);
    this.#envs = envs;
  }

  async executable(file: string, language = this.languageOf(file)): Promise<Runtime> {
    const found = await (language === "r" ? identifyR : identifyPython)(this.disk, file);
    return this.#classify(found);
  }

  languageOf(file: string): NotebookLanguage {
    return /^r(script)?\b/i.test(this.disk.path.basename(file)) ? "r" : "python";
  }

  /** The interpreters in a directory of programs. */
  async bin(directory: string): Promise<Sighting[]> {
    const { fs, path, platform, windows } = this.disk;
    const holdsOnlyLaunchers = /[\\/](shims|Microsoft\\WindowsApps)$/i.test(directory);
    if (holdsOnlyLaunchers) return [];
    const files = (await fs.list(directory))
      .filter(
        (name) => (PYTHON_NAME.test(name) || R_NAME.test(name)) && /\.exe$/i.test(name) === windows,
      )
      .map((name) => path.join(directory, name))
      .filter((file) => !(platform === "darwin" && file === "/usr/bin/python3"));
    return Promise.all(files.map(async (at) => ({ runtime: await this.executable(at), at })));
  }

  /** The interpreters of a venv or a conda env; none for any other directory. */
  async environment(directory: string): Promise<Sighting[]> {
    const { disk } = this;
    const config = await readVenvConfig(disk, directory);
    if (config) {
      const runtime = await this.#classify(await identifyVenv(disk, directory, config));
      const at = directory + runtime.envId.slice(runtime.prefix?.length);
      return [{ runtime, at }];
    }
    const conda = await readCondaPrefix(disk, directory);
    if (!conda) return [];
    const prefix = (await disk.fs.realpath(directory)) ?? directory;
    const found = await Promise.all([
      identifyCondaPython(disk, prefix),
      conda.r && identifyR(disk, condaId(disk, prefix, "r")),
    ]);
    return Promise.all(
      found
        .filter((installation) => installation !== undefined)
        .map(async (installation) => ({
          runtime: await this.#classify(installation),
          at: condaId(disk, directory, installation.language),
        })),
    );
  }

  /** A managed environment is listed even when too little of it is left to recognise. */
  async managed(prefix: string): Promise<Sighting[]> {
    const found = await this.environment(prefix);
    if (found.length > 0) return found;
    const language = await managedLanguage(this.disk, prefix);
    const at = condaId(this.disk, prefix, language ?? "python");
    return [{ runtime: await this.executable(at), at }];
  }

  /** The interpreters of any installation directory. */
  async prefix(directory: string): Promise<Sighting[]> {
    const found = await this.environment(directory);
    if (found.length > 0) return found;
    const bins = this.disk.windows ? [".", "bin", "bin/x64"] : ["bin"];
    return (
      await Promise.all(bins.map((bin) => this.bin(this.disk.path.join(directory, bin))))
    ).flat();
  }

  /** A path from the user: an interpreter, or a directory that holds some. */
  async named(target: string): Promise<Sighting[]> {
    // Store aliases cannot be examined; they are files all the same.
    const status = await this.disk.fs.stat(target).catch(() => undefined);
    if (status === undefined || status.isFile) {
      const runtime = await this.executable(target);
      // An absent `env/bin/python3.9` would otherwise be taken for that environment's Python 3.12.
      const isAbsent = !status && !runtime.missing && runtime.kind !== "standalone";
      const absent = missingRuntime(runtime.language, target, `${target} does not exist.`);
      return [{ runtime: isAbsent ? absent : runtime, at: target }];
    }
    const found = await this.prefix(target);
    return found.length > 0 ? found : this.bin(target);
  }

  /** As `named`, but a folder that is no installation is searched as a project. */
  async registered(target: string, report: (problem: unknown) => void): Promise<Sighting[]> {
    const found = await this.named(target);
    if (found.length > 0) return found;
    const candidates = [
      ...(await candidatesAt(this.disk, target, 1, report)),
      ...(await nestedCandidates(this.disk, target, report)),
    ];
    const examined = candidates.map((at) =>
      this.environment(at).catch((error) => report(error) ?? []),
    );
    return (await Promise.all(examined)).flat();
  }

  async #classify(found: Installation): Promise<Runtime> {
    const prefix = this.#managedPrefix(found);
    if (prefix === undefined) return { ...found, provenance: "user-own", label: labelOf(found) };

    const { fs, path } = this.disk;
    const name = path.basename(prefix);
    const managed: Installation = { ...found, prefix, name, kind: "conda" };
    if (!(await fs.stat(path.join(prefix, READY_MARKER)))) {
      managed.problem = `The environment ${name} is not built, or not to the end.`;
    }
    const provenance = isDefaultName(name) ? "app-managed" : "agent-created";
    return { ...managed, provenance, label: labelOf(managed) };
  }

  /** Goes by the id, so that an environment is known as managed before it is built. */
  #managedPrefix({ envId, language }: Installation): string | undefined {
    const { path } = this.disk;
    if (this.#envs === undefined || !envId.startsWith(this.#envs + path.sep)) return undefined;
    const [name = ""] = envId.slice(this.#envs.length + 1).split(path.sep);
    const prefix = path.join(this.#envs, name);
    return condaId(this.disk, prefix, language).toLowerCase() === envId.toLowerCase()
      ? prefix
      : undefined;
  }
}
