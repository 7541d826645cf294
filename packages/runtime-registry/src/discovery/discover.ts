import { after, notify, onAbort } from "../callbacks.ts";
import { messageOf, throwIfAborted } from "../errors.ts";
import {
  describeMachine,
  futureRealpath,
  type Machine,
  type MachineOptions,
} from "../machine/machine.ts";
import { type DiscoveredInterpreter, envProvenanceSchema } from "../shapes/schemas.ts";
import { compareText } from "../text.ts";
import { expand } from "./disk.ts";
import { Inspector, type Sighting } from "./inspector.ts";
import { managedPrefixes } from "./managed-layout.ts";
import { managed, named, type Place, registered, type Source } from "./places.ts";
import { describe, type Runtime } from "./runtime.ts";
import { SOURCES } from "./sources.ts";

export interface DiscoveryDiagnostic {
  source: string;
  message: string;
}

export interface ScanOptions {
  /** A project folder whose own environments should be found too. */
  workspace?: string;
  /** More folders to search in the same way. */
  projects?: string[];
  /** How long each source may take before it is given up with a diagnostic. Default: 5000. */
  sourceTimeoutMs?: number;
  signal?: AbortSignal;
  /** Called once for each interpreter as it is found, before its aliases are known. */
  onFound?: (interpreter: DiscoveredInterpreter) => void;
  onDiagnostic?: (diagnostic: DiscoveryDiagnostic) => void;
}

export interface DiscoverInterpretersOptions extends ScanOptions {
  /** A registry's root, whose environments count as managed. */
  root?: string;
  /** Further interpreters, installation directories or project folders. */
  paths?: string[];
  machine?: MachineOptions;
}

/** Where a registry looks, besides the usual places. */
interface Extras {
  envs: string | undefined;
  /** Listed even when nothing is there. */
  paths: string[];
  /** Listed only while they exist. */
  remembered?: string[];
}

export interface Found {
  runtime: Runtime;
  aliases: string[];
}

/** Finds the machine's Python and R interpreters by reading files. None of them is started. */
export async function discoverInterpreters(
  options: DiscoverInterpretersOptions = {},
): Promise<DiscoveredInterpreter[]> {
  const machine = describeMachine(options.machine);
  const envs =
    options.root && (await futureRealpath(machine, machine.path.resolve(options.root, "envs")));
  const found = await scan(machine, { envs, paths: options.paths ?? [] }, options);
  return found.map(({ runtime, aliases }) => describe(runtime, aliases));
}

export async function scan(
  machine: Machine,
  { envs, paths, remembered = [] }: Extras,
  { workspace, projects = [], sourceTimeoutMs = 5000, signal, onFound, onDiagnostic }: ScanOptions,
): Promise<Found[]> {
  throwIfAborted(signal);
  const { path } = machine;
  const inspector = new Inspector(machine, envs);
  const found = new Map<string, Found>();

  function record({ runtime, at }: Sighting): void {
    let entry = found.get(runtime.envId);
    if (!entry) {
      entry = { runtime, aliases: [] };
      found.set(runtime.envId, entry);
      if (onFound) notify(onFound, describe(runtime));
    }
    if (at !== runtime.envId && !entry.aliases.includes(at)) entry.aliases.push(at);
  }

  const giveUps: (() => void)[] = [];
  async function search([source, locate]: [string, Source]): Promise<void> {
    let wanted = true;
    const report = (error: unknown): void => {
      if (wanted) notify(onDiagnostic, { source, message: messageOf(error) });
    };
    async function visit({ holds, base, patterns }: Place): Promise<void> {
      if (!base || !path.isAbsolute(base) || base.includes("\0")) return;
      await each(patterns, async (pattern) =>
        each(await expand(inspector.disk, base, pattern, report), async (match) => {
          const sightings = wanted ? await inspector[holds](match, report) : [];
          const isExpected = holds === "named" || holds === "registered";
          if (isExpected && sightings.length === 0) report(`${match} holds no Python or R.`);
          if (wanted) sightings.forEach(record);
        }),
      );
    }
    const each = <T>(items: T[], action: (item: T) => Promise<unknown>): Promise<unknown> =>
      Promise.all(items.map((item) => action(item).catch(report)));

    await new Promise<void>((resolve) => {
      const finish = (): void => {
        wanted = false;
        cancelDeadline();
        resolve();
      };
      const cancelDeadline = after(sourceTimeoutMs, () => {
        report(`No answer within ${sourceTimeoutMs} ms; interpreters may be left out.`);
        finish();
      });
      giveUps.push(finish);
      const context = {
        ...inspector.disk,
        projects: [...(workspace ? [workspace] : []), ...projects].map((at) => path.resolve(at)),
        report,
      };
      each([locate], async () => each(await locate(context), visit)).then(finish);
    });
  }

  const sources: Record<string, Source> = {
    managed: async (disk) =>
      (envs ? await managedPrefixes(disk, envs) : []).map((prefix) => managed(prefix)),
    registered: () => paths.map((target) => registered(path.resolve(target))),
    remembered: ({ fs, report }) =>
      Promise.all(
        remembered.map(async (id) => named((await fs.stat(id).catch(report)) ? id : undefined)),
      ),
    ...SOURCES,
  };
  const searches = Object.entries(sources).map(search);
  const stopListening = onAbort(signal, () => {
    for (const giveUp of giveUps) giveUp();
  });
  await Promise.all(searches);
  stopListening();
  throwIfAborted(signal);

  for (const { aliases } of found.values()) aliases.sort();
  return [...found.values()].sort((a, b) => compareRuntimes(a.runtime, b.runtime));
}

const padded = (version = ""): string => version.replace(/\d+/g, (part) => part.padStart(6, "0"));

/** Python before R, then managed ones first, working before broken, newest first. */
function compareRuntimes(a: Runtime, b: Runtime): number {
  const order = envProvenanceSchema.options;
  return (
    compareText(a.language, b.language) ||
    order.indexOf(a.provenance) - order.indexOf(b.provenance) ||
    Number(a.problem !== undefined) - Number(b.problem !== undefined) ||
    (a.version === b.version ? 0 : compareText(padded(b.version), padded(a.version))) ||
    compareText(a.envId, b.envId)
  );
}
