import { isConda, type Runtime } from "../discovery/runtime.ts";
import { RuntimeRegistryError } from "../errors.ts";
import type {
  NotebookLanguage,
  NotebookRuntimeBinding,
  RuntimeSource,
  RuntimeTargetReceipt,
} from "../shapes/schemas.ts";
import type { Standing } from "./catalog.ts";

/** Where work would go now, or why it can go nowhere. */
export type Target = { receipt: RuntimeTargetReceipt } & (
  | { standing: Standing; refusal?: undefined }
  | { refusal: unknown; standing?: undefined }
);

type Identity = Pick<
  Runtime,
  "language" | "envId" | "provenance" | "interpreterPath" | "label" | "version"
>;

function sourceOf({ provenance }: Identity): RuntimeSource {
  return provenance === "user-own" ? "external" : "managed";
}

export function bindingOf(runtime: Identity): NotebookRuntimeBinding {
  const { language, envId: runtimeId, provenance, interpreterPath, label, version } = runtime;
  return {
    language,
    runtimeId,
    source: sourceOf(runtime),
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
