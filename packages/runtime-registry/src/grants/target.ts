import { isConda, type Runtime } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import type {
  DiscoveredInterpreter,
  NotebookLanguage,
  NotebookRuntimeBinding,
  RuntimeTargetReceipt,
} from "../shapes/schemas.ts";
import { assertEnabled, assertRunnable, type Catalog, type Standing } from "./catalog.ts";

/** Where work would go now, or why it can go nowhere. */
export type Target = { receipt: RuntimeTargetReceipt } & (
  | { standing: Standing; refusal?: undefined }
  | { refusal: unknown; standing?: undefined }
);

export function bindingOf(runtime: Runtime | DiscoveredInterpreter): NotebookRuntimeBinding {
  const { language, envId: runtimeId, provenance, interpreterPath, label, version } = runtime;
  return {
    language,
    runtimeId,
    source: provenance === "user-own" ? "external" : "managed",
    provenance,
    interpreterPath,
    label,
    ...(version && { version }),
  };
}

export function unresolved(language: NotebookLanguage): RuntimeTargetReceipt {
  return { language, selection: "unresolved" };
}

export function receiptOf(
  selection: "implicit-default" | "explicit-binding",
  runtime: Runtime,
  { language, runtimeId, source, label }: NotebookRuntimeBinding = bindingOf(runtime),
): RuntimeTargetReceipt {
  return {
    language,
    selection,
    runtimeSource: source,
    runtimeId,
    label,
    ...(isConda(runtime) && runtime.name && { environmentName: runtime.name }),
    ...(runtime.prefix && { prefix: runtime.prefix }),
  };
}

/** A runtime that the host names directly, with no session in between. */
export async function namedTarget(catalog: Catalog, reference: string): Promise<Target> {
  const guess = /(^|[\\/-])r(script)?(\.exe)?$/i.test(reference) ? "r" : "python";
  let receipt = unresolved(guess);
  try {
    const standing = await catalog.standingOf(await catalog.resolve(reference));
    if (!standing.marker) assertRunnable(standing.runtime);
    receipt = receiptOf("explicit-binding", standing.runtime);
    assertEnabled(standing);
    return { receipt, standing };
  } catch (refusal) {
    return { receipt, refusal };
  }
}

export function standingOf(target: Target): Standing {
  if (!target.standing) throw target.refusal;
  return target.standing;
}

/** Work that waited for one runtime is refused rather than sent to another. */
export function confirm(first: Target, now: Target): Standing {
  const { runtime } = standingOf(first);
  const standing = standingOf(now);
  if (standing.runtime.envId !== runtime.envId) {
    throw new RuntimeRegistryError(
      "RUNTIME_TARGET_CHANGED",
      `The session moved from ${runtime.label} to ${standing.runtime.label} while this request waited. Send it again.`,
    );
  }
  return standing;
}
