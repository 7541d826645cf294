import { deleteEnvironment, isManagedPrefix, readReadyMarker } from "../managed/manifest.ts";
import type { Context } from "../registry/context.ts";
import type { JournalRecord } from "./records.ts";

/** Puts an environment in a known state after its operation broke off and the installer died. */
export async function reconcile(context: Context, record: JournalRecord): Promise<void> {
  const { catalog } = context;
  const { kind, scope, operationId, targetPath: prefix } = record;
  if (kind === "install") return catalog.setMarker(scope, "interrupted-install");
  // The journal is a file that anyone may have edited, so its paths are not taken on trust.
  if (prefix === undefined || !isManagedPrefix(catalog.envs, prefix)) return;

  const builtBy = kind === "remove" ? undefined : await readReadyMarker(prefix);
  const finished = builtBy === operationId && (await works(context, record));
  const wasThereBefore = kind === "upgrade" || (builtBy !== undefined && builtBy !== operationId);
  if (!finished && wasThereBefore) return catalog.setMarker(scope, "interrupted-rebuild");
  if (!finished) await deleteEnvironment(prefix);
  await catalog.setMarker(scope, undefined);
}

async function works(
  { catalog, launcher }: Context,
  { language, runtimeId }: JournalRecord,
): Promise<boolean> {
  const { runtime, enabled } = await catalog.assess(language, runtimeId);
  if (runtime.problem) return false;
  // A disabled one may not be started. It passed a probe just before its marker was written.
  return (
    !enabled ||
    launcher.probe(runtime, { fresh: true }).then(
      () => true,
      () => false,
    )
  );
}
