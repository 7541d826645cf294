import { type ScanOptions, scan } from "../discovery/discover.ts";
import { addressOf, isRemote } from "../discovery/remote/address.ts";
import type { ServerOptions } from "../discovery/remote/servers.ts";
import { describe, fingerprintOf, type Runtime } from "../discovery/runtime.ts";
import { invalidArgument, messageOf, RuntimeRegistryError } from "../errors.ts";
import type {
  DiscoveredInterpreter,
  NotebookLanguage,
  RuntimeEnablement,
} from "../shapes/schemas.ts";
import {
  assertEnabled,
  assertLocal,
  assertReference,
  assertRunnable,
  type Catalog,
  forgetInstallGrant,
  type Standing,
} from "./catalog.ts";
import type { Launcher } from "./launcher.ts";

export interface ListedInterpreter extends DiscoveredInterpreter {
  enabled: boolean;
  /** Always true of a managed environment. */
  installAuthorized: boolean;
  installLibrary?: string;
  repairRequired: boolean;
}

export interface ListOptions extends ScanOptions {
  /** Also start each enabled interpreter, to see that it works. */
  verify?: boolean;
}

export interface AuthorizeOptions {
  /** For an external R, the one directory that may be written to: one of its `personalRLibraries`. */
  library?: string;
}

/** The user's choices: where to look for runtimes, which may run, and which may be changed. */
export interface Grants {
  /** Python before R, managed before the user's own, working before broken, and the newest first. */
  list(options?: ListOptions): Promise<ListedInterpreter[]>;
  /** Allows the runtime to be started, then starts it once. `runnable` says how that went. */
  enable(runtime: string): Promise<ListedInterpreter>;
  /** Saves the choice. Ending the runtime's kernels is for the caller. */
  disable(runtime: string): Promise<Runtime>;
  /** Allows installs into an enabled external runtime. */
  authorize(runtime: string, options?: AuthorizeOptions): Promise<ListedInterpreter>;
  deauthorize(runtime: string): Promise<ListedInterpreter>;
  /** Adds an interpreter, a project folder or a Jupyter server to every later search. That grants nothing. */
  register(pathOrAddress: string, options?: ServerOptions): Promise<void>;
  /** For a server, this also withdraws consent and ends its kernels. */
  unregister(pathOrAddress: string): Promise<void>;
  /** The paths, then the servers' addresses. */
  registeredPaths(): Promise<string[]>;
  /** The stored choices, by language. */
  enablement(): Promise<Record<NotebookLanguage, RuntimeEnablement>>;
}

export function createGrants(catalog: Catalog, launcher: Launcher, onProbed: () => void): Grants {
  async function listingNow(
    { language, envId }: Runtime,
    problem?: string,
  ): Promise<ListedInterpreter> {
    const standing = await catalog.assess(language, envId);
    const runtime = { ...standing.runtime, ...(problem && { problem }) };
    return listingOf(launcher, { ...standing, runtime });
  }

  function pathOf(target: string): string {
    assertReference(target);
    return isRemote(target) ? addressOf(target) : catalog.machine.path.resolve(target);
  }

  const registeredPaths = async (): Promise<string[]> => [
    ...(await catalog.settings()).registeredPaths,
    ...(await catalog.servers.addresses()),
  ];

  return {
    async list(options = {}) {
      const settings = await catalog.settings();
      // What was once enabled stays in view wherever it lives, as long as it is there.
      const remembered = Object.values(settings.enablement).flatMap(({ enabled }) =>
        Object.keys(enabled).filter((id) => !isRemote(id)),
      );
      const where = { envs: catalog.envs, paths: settings.registeredPaths, remembered };
      const places = [scan(catalog.machine, where, options), catalog.servers.list(options)];
      const listings = (await Promise.all(places)).flat().map(async (found) => {
        const standing = await catalog.standingOf(found.runtime, settings);
        if (options.verify && standing.enabled) await launcher.tryProbe(found.runtime);
        return listingOf(launcher, standing, found.aliases);
      });
      return Promise.all(listings);
    },

    async enable(reference) {
      const runtime = await catalog.resolve(reference);
      const { language, envId } = runtime;
      const external = runtime.provenance === "user-own";
      if (external) assertRunnable(runtime);
      await catalog.edit((settings) => {
        settings.enablement[language].enabled[envId] = true;
        if (!external) return;
        const fingerprint = fingerprintOf(runtime);
        if (settings.fingerprints[envId] !== fingerprint) forgetInstallGrant(settings, runtime);
        settings.fingerprints[envId] = fingerprint;
      });
      if (runtime.kind === "remote")
        return listingNow(runtime, await launcher.verify(runtime).then(() => undefined, messageOf));
      await launcher.tryProbe(runtime);
      onProbed();
      return listingNow(runtime);
    },

    async disable(reference) {
      const runtime = await catalog.resolve(reference);
      const { language, envId, provenance } = runtime;
      const known = Object.hasOwn((await catalog.settings()).enablement[language].enabled, envId);
      // A mistyped path must not pass for a runtime that is now off.
      if (runtime.missing && !runtime.prefix && !known && provenance === "user-own")
        assertRunnable(runtime);
      await catalog.edit(({ enablement }) => {
        enablement[language].enabled[envId] = false;
      });
      return runtime;
    },

    async authorize(reference, { library } = {}) {
      const runtime = await catalog.resolve(reference);
      const { language, envId } = runtime;
      if (runtime.provenance !== "user-own") return listingNow(runtime);
      assertLocal(runtime);
      assertRunnable(runtime);
      assertEnabled(await catalog.standingOf(runtime));
      if (language === "python" && library !== undefined) {
        throw new RuntimeRegistryError(
          "INVALID_LIBRARY",
          `Only R takes a library; ${runtime.label} installs into its own site-packages.`,
        );
      }
      const real = language === "r" && (await launcher.personalLibrary(runtime, library));
      await catalog.edit(({ enablement: { [language]: grants } }) => {
        grants.installAuthorized[envId] = true;
        if (real) grants.installLibraries = { ...grants.installLibraries, [envId]: real };
      });
      return listingNow(runtime);
    },

    async deauthorize(reference) {
      const runtime = await catalog.resolve(reference);
      if (runtime.provenance !== "user-own") {
        throw invalidArgument(
          `${runtime.label} is managed, so it has no install grant to withdraw. Disable it instead.`,
        );
      }
      const { installAuthorized } = await catalog.standingOf(runtime);
      if (!installAuthorized && runtime.missing) assertRunnable(runtime);
      await catalog.edit((settings) => forgetInstallGrant(settings, runtime));
      return listingNow(runtime);
    },

    async register(target, options = {}) {
      const path = pathOf(target);
      if (isRemote(path)) return catalog.servers.register(path, options);
      await catalog.edit(({ registeredPaths }) => {
        if (!registeredPaths.includes(path)) registeredPaths.push(path);
      });
    },

    async unregister(target) {
      const path = pathOf(target);
      const paths = await registeredPaths();
      // The list shows a runtime's id, which may differ from the path that was registered for it.
      if (!paths.includes(path)) {
        throw new RuntimeRegistryError(
          "RUNTIME_NOT_FOUND",
          `${path} is not a registered path. Registered: ${paths.join(", ") || "none"}.`,
        );
      }
      if (isRemote(path)) return catalog.forgetServer(path);
      await catalog.edit((settings) => {
        settings.registeredPaths = settings.registeredPaths.filter((each) => each !== path);
      });
    },

    registeredPaths,

    enablement: async () => structuredClone((await catalog.settings()).enablement),
  };
}

async function listingOf(
  launcher: Launcher,
  standing: Standing,
  aliases: string[] = [],
): Promise<ListedInterpreter> {
  const { runtime, enabled, installAuthorized, installLibrary, marker } = standing;
  const listing = {
    ...describe(runtime, aliases),
    enabled,
    installAuthorized,
    ...(installLibrary && { installLibrary }),
    repairRequired: marker !== undefined,
  };
  const probe = listing.runnable ? await launcher.lastProbe(runtime) : undefined;
  if (probe === undefined) return listing;
  if (typeof probe === "string") return { ...listing, runnable: false, detail: probe };
  const { version, personalRLibraries } = probe;
  return { ...listing, verified: true, version, ...(personalRLibraries && { personalRLibraries }) };
}
