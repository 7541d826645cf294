import type { InstallResult } from "../environments/change.ts";
import type { PackageSources } from "../environments/sources/sources.ts";
import { OPTION } from "../environments/sources/user-settings.ts";
import type { ListedInterpreter } from "../grants/grants.ts";
import type { EnvPackage } from "../shapes/schemas.ts";

/** Labels and paths come from files anyone may have written, and must not drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, "\ufffd");
}

function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0)),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function stateOf({
  runnable,
  enabled,
  installAuthorized,
  repairRequired,
}: ListedInterpreter): string {
  if (repairRequired) return "repair-required";
  if (!runnable) return "not runnable";
  if (!enabled) return "disabled";
  return installAuthorized ? "enabled, installs" : "enabled";
}

export function runtimesText(runtimes: ListedInterpreter[]): string {
  if (runtimes.length === 0) return "No Python or R was found.";
  const [header, ...lines] = table([
    ["LANGUAGE", "VERSION", "KIND", "STATE", "ID"],
    ...runtimes.map((runtime) => [
      runtime.language,
      runtime.version ?? "?",
      runtime.provenance === "user-own" ? runtime.kind : "managed",
      stateOf(runtime),
      runtime.envId,
    ]),
  ]);
  const withDetails = lines.map((line, index) =>
    [line, runtimes[index]?.detail].filter(Boolean).join("\n  "),
  );
  return [header, ...withDetails].join("\n");
}

export function packagesText(packages: EnvPackage[]): string {
  return table(
    packages.map(({ name, version, build, channel }) => [
      name,
      version,
      build ?? "",
      channel ?? "",
    ]),
  ).join("\n");
}

export function sourcesText({ sources = [] }: Partial<PackageSources>): string {
  return table(sources.map(({ method, location, origin }) => [method, location, origin])).join(
    "\n",
  );
}

/** The sources that the caller did not name, and the settings that were not followed. */
export function settingsText({
  sources = [],
  ignoredSettings = [],
}: Partial<PackageSources>): string {
  return [
    ...sources
      .filter(({ origin }) => origin !== OPTION)
      .map(({ location, origin }) => `Source: ${location} (${origin})`),
    ...ignoredSettings.map((setting) => `Ignored: ${setting}`),
  ].join("\n");
}

/** A failed install may have changed packages too. */
export function changesText({ ok, changes, method, fallbackUsed }: InstallResult): string {
  const lines = changes.map(({ name, before, after }) => {
    if (before && after) return `~ ${name} ${before} -> ${after}`;
    return after ? `+ ${name} ${after}` : `- ${name} ${before}`;
  });
  if (ok && lines.length === 0) lines.push("Nothing had to change.");
  if (ok && fallbackUsed) lines.push(`This came from ${method}, not from conda.`);
  return lines.join("\n");
}
