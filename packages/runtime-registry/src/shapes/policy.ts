import type { DiscoveredInterpreter, NotebookLanguage, RuntimeEnablement } from "./schemas.ts";

/** The user's choice if there is one; otherwise only the host's own environments are on. */
export function isEnvEnabled(
  env: Pick<DiscoveredInterpreter, "envId" | "provenance">,
  enablement?: Pick<RuntimeEnablement, "enabled">,
): boolean {
  return enablement && Object.hasOwn(enablement.enabled, env.envId)
    ? enablement.enabled[env.envId] === true
    : env.provenance !== "user-own";
}

export type PackageTool = "micromamba" | "pip" | "r-library";

export function packageToolFor(language: NotebookLanguage, appOwned: boolean): PackageTool {
  if (appOwned) return "micromamba";
  return language === "python" ? "pip" : "r-library";
}
