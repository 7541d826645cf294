import { basename, dirname, join } from "node:path";
import type { Machine } from "../machine/machine.ts";
import { type NotebookLanguage, notebookLanguageSchema } from "../shapes/schemas.ts";
import { defaultName, isWellFormedName } from "./managed-names.ts";

/** Written into a managed prefix last. A half-linked conda env looks valid in every other way. */
export const READY_MARKER = ".runtime-ready.json";

/** Beside the prefixes, which a rebuild erases. No environment's name can start with a dot. */
export const MANIFESTS = ".manifests";

/** It exists once a sandboxed session has built the prefix or installed into it, which needs no grant. */
export const untrustedMark = (prefix: string): string =>
  join(dirname(prefix), MANIFESTS, `${basename(prefix)}.untrusted`);

/** Every prefix that is there, or that could be rebuilt. */
export async function managedPrefixes({ fs, path }: Machine, envs: string): Promise<string[]> {
  const [built, manifests] = await Promise.all([
    fs.list(envs),
    fs.list(path.join(envs, MANIFESTS)),
  ]);
  const saved = manifests
    .filter((file) => file.endsWith(".json"))
    .map((file) => path.basename(file, ".json"));
  return [...new Set([...built, ...saved])]
    .filter(isWellFormedName)
    .map((name) => path.join(envs, name));
}

/** The language an environment was created for, where its name or its manifest tells. */
export async function managedLanguage(
  { fs, path }: Machine,
  prefix: string,
): Promise<NotebookLanguage | undefined> {
  const name = path.basename(prefix);
  const manifest = await fs.read(path.join(prefix, "..", MANIFESTS, `${name}.json`));
  // Matched, not parsed: a damaged manifest must not hide the environment.
  const saved = /"language":\s*"(\w+)"/.exec(manifest ?? "")?.[1];
  return notebookLanguageSchema.options.find(
    (language) => language === saved || defaultName(language) === name,
  );
}
