import { Inspector } from "../discovery/inspector.ts";
import { managedLanguage } from "../discovery/managed-layout.ts";
import { defaultName, isWellFormedName } from "../discovery/managed-names.ts";
import { isRemote, serverOf } from "../discovery/remote/address.ts";
import type { Servers } from "../discovery/remote/servers.ts";
import {
  condaId,
  fingerprintOf,
  LANGUAGE_NAMES,
  missingRuntime,
  type Runtime,
  scopeOf,
} from "../discovery/runtime.ts";
import { invalidArgument, RuntimeRegistryError } from "../errors.ts";
import type { Document } from "../machine/document.ts";
import type { Machine } from "../machine/machine.ts";
import { isEnvEnabled } from "../shapes/policy.ts";
import { type NotebookLanguage, notebookLanguageSchema } from "../shapes/schemas.ts";
import type { RepairMarker, Settings } from "./settings.ts";

export const LANGUAGES = notebookLanguageSchema.options;

/** A runtime as the disk shows it now, with what the user has allowed it. */
export interface Standing {
  runtime: Runtime;
  enabled: boolean;
  installAuthorized: boolean;
  installLibrary: string | undefined;
  marker: RepairMarker | undefined;
}

/** Reads a runtime and its stored consent afresh each time, since other processes change both. */
export class Catalog {
  readonly machine: Machine;
  /** The real path of `<root>/envs`. */
  readonly envs: string;
  readonly servers: Servers;
  readonly #settings: Document<Settings>;
  readonly #onChange: () => void;

  constructor(
    machine: Machine,
    envs: string,
    settings: Document<Settings>,
    servers: Servers,
    onChange: () => void,
  ) {
    this.servers = servers;
    this.machine = machine;
    this.envs = envs;
    this.#settings = settings;
    this.#onChange = onChange;
  }

  settings(): Promise<Settings> {
    return this.#settings.read();
  }

  async edit(change: (draft: Settings) => void): Promise<void> {
    await this.#settings.edit(change);
    this.#onChange();
  }

  setMarker(scope: string, marker: RepairMarker | undefined): Promise<void> {
    return this.edit(({ repairMarkers }) => {
      if (marker === undefined) delete repairMarkers[scope];
      // A later install clears this marker, so it must not replace one that needs a rebuild.
      else if (marker === "interrupted-install") repairMarkers[scope] ??= marker;
      else repairMarkers[scope] = marker;
    });
  }

  /** Drops all that is stored about a removed environment, so that its name starts afresh. */
  forgetManaged(prefix: string): Promise<void> {
    return this.edit(({ enablement, repairMarkers }) => {
      delete repairMarkers[prefix];
      for (const language of LANGUAGES)
        delete enablement[language].enabled[condaId(this.machine, prefix, language)];
    });
  }

  /** Consent goes too, since another server may later take the address. */
  async forgetServer(address: string): Promise<void> {
    await this.edit(({ enablement, fingerprints }) => {
      for (const byId of [fingerprints, enablement.python.enabled, enablement.r.enabled])
        for (const id of Object.keys(byId)) if (serverOf(id) === address) delete byId[id];
    });
    await this.servers.unregister(address);
  }

  managedId(name: string, language: NotebookLanguage): string {
    return condaId(this.machine, this.machine.path.join(this.envs, name), language);
  }

  defaultId(language: NotebookLanguage): string {
    return this.managedId(defaultName(language), language);
  }

  /** The runtime with exactly this id. If the path now leads to another one, it is missing. */
  async byId(language: NotebookLanguage, envId: string): Promise<Runtime> {
    if (isRemote(envId)) return this.servers.byId(language, envId);
    const runtime = await new Inspector(this.machine, this.envs).executable(envId, language);
    if (runtime.envId === envId) return runtime;
    const problem = `${envId} now leads to another interpreter, ${runtime.envId}.`;
    return missingRuntime(language, envId, problem);
  }

  /** Takes an id, a path to an interpreter or its directory, or a managed environment's name. */
  async resolve(reference: string, language?: NotebookLanguage, cwd = "."): Promise<Runtime> {
    assertReference(reference);
    if (isRemote(reference)) return this.servers.resolve(reference, language);
    const managed = await this.#byName(reference.trim(), language);
    if (managed) return managed;

    const target = this.machine.path.resolve(cwd, reference);
    const { enablement } = await this.settings();
    const known = LANGUAGES.find((each) => Object.hasOwn(enablement[each].enabled, target));
    const found = known
      ? [await this.byId(known, target)]
      : (await new Inspector(this.machine, this.envs).named(target)).map(({ runtime }) => runtime);
    const matching = found.filter((runtime) => runtime.language === (language ?? runtime.language));
    const ids = [...new Set(matching.map(({ envId }) => envId))];
    if (ids.length > 1) {
      throw invalidArgument(
        `${target} holds several interpreters. Name one of: ${ids.sort().join(", ")}`,
      );
    }
    if (!matching[0]) {
      throw new RuntimeRegistryError(
        "RUNTIME_NOT_FOUND",
        `There is no ${language ? LANGUAGE_NAMES[language] : "Python or R"} interpreter at ${target}.`,
      );
    }
    return matching[0];
  }

  async #byName(
    name: string,
    language: NotebookLanguage | undefined,
  ): Promise<Runtime | undefined> {
    if (!isWellFormedName(name)) return undefined;
    const { fs, path } = this.machine;
    const prefix = path.join(this.envs, name);
    const own = await managedLanguage(this.machine, prefix);
    if (!own && !(await fs.stat(prefix))) return undefined;
    const chosen = language ?? own ?? "python";
    return new Inspector(this.machine, this.envs).executable(this.managedId(name, chosen), chosen);
  }

  async assess(language: NotebookLanguage, envId: string): Promise<Standing> {
    const [runtime, settings] = await Promise.all([this.byId(language, envId), this.settings()]);
    return this.standingOf(runtime, settings);
  }

  async standingOf(runtime: Runtime, known?: Settings): Promise<Standing> {
    const { envId, language } = runtime;
    const settings = known ?? (await this.settings());
    const consentedTo = settings.fingerprints[envId];
    if (consentedTo !== undefined && !runtime.missing && consentedTo !== fingerprintOf(runtime)) {
      await this.edit((draft) => {
        if (draft.fingerprints[envId] === consentedTo) forgetConsent(draft, runtime);
      });
      return this.assess(language, envId);
    }
    const enablement = settings.enablement[language];
    return {
      runtime,
      enabled: isEnvEnabled(runtime, enablement),
      installAuthorized:
        runtime.provenance !== "user-own" || enablement.installAuthorized[envId] === true,
      installLibrary: enablement.installLibraries?.[envId],
      marker: settings.repairMarkers[scopeOf(runtime)],
    };
  }
}

export function forgetInstallGrant(settings: Settings, { language, envId }: Runtime): void {
  delete settings.enablement[language].installAuthorized[envId];
  delete settings.enablement[language].installLibraries?.[envId];
}

function forgetConsent(settings: Settings, runtime: Runtime): void {
  forgetInstallGrant(settings, runtime);
  settings.enablement[runtime.language].enabled[runtime.envId] = false;
  delete settings.fingerprints[runtime.envId];
}

/** An empty path, as from an unset variable, would mean the working directory. */
export function assertReference(reference: string): void {
  if (typeof reference !== "string" || reference.trim() === "" || reference.includes("\0")) {
    throw invalidArgument(
      `Expected a runtime's id, path or name; got ${JSON.stringify(reference)}.`,
    );
  }
}

/** Agents and plain JavaScript are not held to the type. */
export function assertLanguage(language: NotebookLanguage): void {
  if (LANGUAGES.includes(language)) return;
  throw invalidArgument(`Expected the language "python" or "r"; got ${JSON.stringify(language)}.`);
}

export function assertEnabled({ runtime, enabled }: Standing): void {
  if (!enabled) {
    throw new RuntimeRegistryError(
      "RUNTIME_NOT_ENABLED",
      `${runtime.label} is not enabled. The user must enable ${runtime.envId} first.`,
    );
  }
}

export function assertLocal({ kind, label }: Runtime): void {
  if (kind !== "remote") return;
  throw new RuntimeRegistryError(
    "REMOTE_UNSUPPORTED",
    `${label} runs on a server, so its packages cannot be listed or changed from here. A cell can list them; ask whoever runs the server for more.`,
  );
}

export function assertRunnable({ problem, missing, prefix, provenance }: Runtime): void {
  if (problem === undefined) return;
  const nothingThere = missing && (prefix === undefined || provenance !== "user-own");
  throw new RuntimeRegistryError(
    nothingThere ? "RUNTIME_NOT_FOUND" : "RUNTIME_NOT_RUNNABLE",
    problem,
  );
}

const MARKER_CAUSES: Record<RepairMarker, string> = {
  "interrupted-install":
    "an install into it was interrupted. Repeat the install, or have the user repair it",
  "interrupted-rebuild": "its rebuild has not finished. The user must repair it",
  "protected-identity-change": "an install changed its interpreter. The user must repair it",
};

export function assertIntact({ runtime, marker }: Standing): void {
  if (marker)
    throw new RuntimeRegistryError(
      "RUNTIME_REPAIR_REQUIRED",
      `${runtime.label} cannot be used: ${MARKER_CAUSES[marker]}.`,
    );
}
