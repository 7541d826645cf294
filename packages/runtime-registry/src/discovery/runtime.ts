import type { Machine } from "../machine/machine.ts";
import type { DiscoveredInterpreter, NotebookLanguage } from "../shapes/schemas.ts";

/** What the files say about one installation. */
export interface Installation {
  language: NotebookLanguage;
  kind: DiscoveredInterpreter["kind"];
  envId: string;
  interpreterPath: string;
  prefix?: string;
  /** A short name for the label, where the prefix alone would say little. */
  name?: string;
  version?: string;
  /** The file that runs in the end: a venv's base interpreter, or a link's target. */
  baseExecutable?: string;
  /** The size and date of a venv's executable where it is a file of its own, and no link. */
  copyStamp?: string;
  /** The metadata that changes when the installation does. */
  markerFile?: string;
  /** R's home directory. */
  rHome?: string;
  /** The base prefix of a venv that includes the system's packages. */
  inheritsFrom?: string;
  /** Why it cannot run. */
  problem?: string;
  /** The problem is that the interpreter is not there. */
  missing?: boolean;
}

export interface Runtime extends Installation {
  provenance: DiscoveredInterpreter["provenance"];
  label: string;
}

export const LANGUAGE_NAMES = { python: "Python", r: "R" } as const;

/** A placeholder for a runtime that is gone, so that no other one is used in its place. */
export function missingRuntime(
  language: NotebookLanguage,
  envId: string,
  problem: string,
): Runtime {
  const gone = { problem, missing: true, kind: "standalone", provenance: "user-own" } as const;
  return { ...gone, language, envId, interpreterPath: envId, label: envId };
}

export function isConda({ kind }: Installation): boolean {
  return kind === "conda" || kind === "pixi";
}

export function isVenv({ kind }: Installation): boolean {
  return kind === "venv" || kind === "uv";
}

/** The key of leases, repair markers and journal records: a conda env's languages share one. */
export function scopeOf(runtime: Installation): string {
  return runtime.kind === "standalone" ? runtime.envId : (runtime.prefix ?? runtime.envId);
}

export function minorVersion(version: string | undefined): string | undefined {
  return version?.match(/^\d+\.\d+/)?.[0];
}

/** What the user consented to. A patch release keeps it; another interpreter does not. */
export function fingerprintOf({ kind, baseExecutable, version, copyStamp }: Installation): string {
  return JSON.stringify([kind, baseExecutable, minorVersion(version), copyStamp]);
}

export function labelOf({ language, version, name, prefix, envId }: Installation): string {
  return `${LANGUAGE_NAMES[language]}${version ? ` ${version}` : ""} (${name ?? prefix ?? envId})`;
}

export function condaId(
  { path, windows }: Machine,
  prefix: string,
  language: NotebookLanguage,
): string {
  if (language === "r") return path.join(prefix, windows ? "Lib/R/bin/R.exe" : "lib/R/bin/R");
  return path.join(prefix, windows ? "python.exe" : "bin/python");
}

export function describe(runtime: Runtime, aliases: string[] = []): DiscoveredInterpreter {
  const { language, provenance, kind, envId, interpreterPath, label } = runtime;
  const { version, prefix, name, problem } = runtime;
  return {
    language,
    provenance,
    kind,
    envId,
    interpreterPath,
    aliases,
    label,
    runnable: problem === undefined,
    verified: false,
    ...(problem && { detail: problem }),
    ...(version && { version }),
    ...(prefix && { prefix }),
    ...(isConda(runtime) && name && { condaEnv: name }),
  };
}
