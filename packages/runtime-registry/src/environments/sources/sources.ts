import type { Runtime } from "../../discovery/runtime.ts";
import type { Launcher } from "../../grants/launcher.ts";
import { type CondaSources, condaSources } from "./conda-sources.ts";
import { type PythonSourceOptions, type PythonSources, pythonSources } from "./python-sources.ts";
import { rSources } from "./r-sources.ts";
import { DEFAULT, OPTION, redact, type Setting, type UserSettings } from "./user-settings.ts";

export interface SourceOptions extends PythonSourceOptions {
  /** Default: the channels in the user's `.condarc`, or else conda-forge. */
  condaChannels?: string[];
  /** Default: `options(repos)` of the user's R profiles, or else CRAN's cloud mirror. */
  cranRepository?: string;
}

export interface PackageSource {
  method: "conda" | "pip" | "cran";
  /** An address, a folder or a channel's name. Passwords and tokens are masked. */
  location: string;
  /** `option`, `default`, or the file or variable that named it. */
  origin: string;
}

export interface PackageSources {
  sources: PackageSource[];
  /** Settings and sources that do not count, each with its reason. */
  ignoredSettings: string[];
}

export type Method = PackageSource["method"];

export const nativeMethod = ({ language }: Runtime): Method =>
  language === "python" ? "pip" : "cran";

export const describeSources = (method: Method, settings: Setting[]): PackageSource[] =>
  settings.map(({ value, origin }) => ({ method, location: redact(value), origin }));

/** Where one request's packages come from. Each tool's settings are read once, when needed. */
export class Sources {
  readonly #settings: UserSettings;
  readonly #options: SourceOptions;
  readonly #launcher: Launcher;
  #conda: Promise<CondaSources> | undefined;
  #python: Promise<PythonSources> | undefined;
  #r: Promise<Setting[]> | undefined;

  constructor(settings: UserSettings, options: SourceOptions, launcher: Launcher) {
    this.#settings = settings;
    this.#options = options;
    this.#launcher = launcher;
  }

  get ignored(): string[] {
    return [...this.#settings.ignored].sort();
  }

  ignore(setting: string): void {
    this.#settings.ignored.add(setting);
  }

  conda(): Promise<CondaSources> {
    this.#conda ??= condaSources(this.#settings, this.#options.condaChannels);
    return this.#conda;
  }

  python(runtime: Runtime): Promise<PythonSources> {
    this.#python ??= pythonSources(this.#settings, this.#options, runtime);
    return this.#python;
  }

  /** What pip or `install.packages` would ask. */
  async native(runtime: Runtime): Promise<Setting[]> {
    if (runtime.language === "python") {
      const { indexes, findLinks } = await this.python(runtime);
      return [...indexes, ...findLinks];
    }
    const { cranRepository } = this.#options;
    if (cranRepository) return [{ value: cranRepository, origin: OPTION }];
    this.#r ??= rSources(this.#settings, this.#launcher, runtime);
    return this.#r;
  }

  /**
   * The tools that may install into a runtime, in the order they are tried. A tool that would ask
   * its public default is left out when the user's settings give the other a source of their own.
   */
  async methods(runtime: Runtime): Promise<Method[]> {
    const native = nativeMethod(runtime);
    if (runtime.provenance === "user-own") return [native];
    const conda = await this.conda();
    const hasOwnIndex = native === "pip" && (await this.python(runtime)).isPrivate;
    if (!conda.isPrivate)
      return hasOwnIndex && !this.#options.condaChannels ? [native] : ["conda", native];
    const asksDefault = (await this.native(runtime)).some(({ origin }) => origin === DEFAULT);
    return asksDefault && !hasOwnIndex ? ["conda"] : ["conda", native];
  }

  /** Without a runtime: where a new managed environment would come from. */
  async preview(runtime?: Runtime): Promise<PackageSources> {
    const sources: PackageSource[] = [];
    for (const method of runtime ? await this.methods(runtime) : (["conda"] as const)) {
      const isNative = runtime && method !== "conda";
      const settings = isNative ? await this.native(runtime) : (await this.conda()).channels;
      sources.push(...describeSources(method, settings));
    }
    return { sources, ignoredSettings: this.ignored };
  }
}
