import { type ScanOptions, scan } from "../discovery/discover.ts";
import { describe, type Runtime } from "../discovery/runtime.ts";
import type { DiscoveredInterpreter } from "../shapes/schemas.ts";
import type { Standing } from "./catalog.ts";
import type { Context } from "./context.ts";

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

export async function listRuntimes(
  context: Context,
  options: ListOptions,
): Promise<ListedInterpreter[]> {
  const { catalog } = context;
  const settings = await catalog.settings();
  // What was once enabled stays in view wherever it lives, as long as it is there.
  const remembered = Object.values(settings.enablement).flatMap(({ enabled }) =>
    Object.keys(enabled),
  );
  const where = { envs: catalog.envs, paths: settings.registeredPaths, remembered };
  const found = await scan(catalog.machine, where, options);
  return Promise.all(
    found.map(async ({ runtime, aliases }) => {
      const standing = await catalog.standingOf(runtime, settings);
      if (options.verify && standing.enabled) await tryProbe(context, runtime);
      return listingOf(context, standing, aliases);
    }),
  );
}

/** A failure is remembered by the launcher, and shows as the listing's `detail`. */
export async function tryProbe({ launcher }: Context, runtime: Runtime): Promise<void> {
  if (runtime.problem === undefined) await launcher.probe(runtime).catch(() => undefined);
}

export async function listingOf(
  { launcher }: Context,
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
