import { mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { MANIFESTS, READY_MARKER, untrustedMark } from "../discovery/managed-layout.ts";
import { isWellFormedName } from "../discovery/managed-names.ts";
import { messageOf, RuntimeRegistryError, systemCodeOf } from "../errors.ts";
import { replaceFile } from "../machine/replace-file.ts";
import {
  type EnvPackage,
  envPackageSchema,
  type NotebookLanguage,
  notebookLanguageSchema,
} from "../shapes/schemas.ts";

const manifestSchema = z.object({
  version: z.literal(1),
  language: notebookLanguageSchema,
  /** Package addresses with their checksums, in the order they were linked. */
  conda: z.array(z.string()),
  /** What pip or `install.packages` added. */
  others: z.partialRecord(notebookLanguageSchema, z.array(envPackageSchema)),
});

/** What a managed environment held after its last good change. Repair rebuilds from it. */
export type Manifest = z.infer<typeof manifestSchema>;

const manifestFile = (prefix: string): string =>
  join(dirname(prefix), MANIFESTS, `${basename(prefix)}.json`);

const readJson = async (file: string): Promise<unknown> =>
  JSON.parse(new TextDecoder().decode(await readFile(file)));

export async function readManifest(prefix: string): Promise<Manifest | undefined> {
  const file = manifestFile(prefix);
  try {
    return manifestSchema.parse(await readJson(file));
  } catch (cause) {
    if (systemCodeOf(cause) === "ENOENT") return undefined;
    throw new RuntimeRegistryError(
      "STATE_UNREADABLE",
      `${file} cannot be read and was left as it is: ${messageOf(cause)}`,
      { cause },
    );
  }
}

const condaRecordSchema = z.object({ url: z.string(), md5: z.string().optional() });

export async function saveManifest(
  prefix: string,
  language: NotebookLanguage,
  packages: EnvPackage[],
): Promise<void> {
  const folder = join(prefix, "conda-meta");
  const records = [];
  for (const name of (await readdir(folder)).filter((each) => each.endsWith(".json"))) {
    const { url, md5 } = condaRecordSchema.parse(await readJson(join(folder, name)));
    records.push({
      line: md5 ? `${url}#${md5}` : url,
      linkedAt: (await stat(join(folder, name))).mtimeMs,
    });
  }
  // An environment can hold both languages; `packages` lists only those of `language`.
  const earlier = await readManifest(prefix);
  const manifest: Manifest = {
    version: 1,
    language: earlier?.language ?? language,
    conda: records.sort((a, b) => a.linkedAt - b.linkedAt).map(({ line }) => line),
    others: { ...earlier?.others, [language]: packages.filter(({ build }) => build === undefined) },
  };
  await mkdir(dirname(manifestFile(prefix)), { recursive: true });
  await replaceFile(manifestFile(prefix), `${JSON.stringify(manifest, null, 2)}\n`);
}

const readyMarkerSchema = z.object({ version: z.literal(1), operationId: z.string() });

export async function writeReadyMarker(prefix: string, operationId: string): Promise<void> {
  const file = join(prefix, READY_MARKER);
  // A package's script could have left a link here, which would be written through.
  await rm(file, { force: true });
  await replaceFile(file, `${JSON.stringify({ version: 1, operationId })}\n`);
}

/** The id of the operation that finished building the prefix. */
export async function readReadyMarker(prefix: string): Promise<string | undefined> {
  const marker = await readJson(join(prefix, READY_MARKER)).catch(() => undefined);
  return readyMarkerSchema.safeParse(marker).data?.operationId;
}

export function isManagedPrefix(envs: string, prefix: string): boolean {
  return isWellFormedName(basename(prefix)) && prefix === join(envs, basename(prefix));
}

export async function erasePrefix(prefix: string): Promise<void> {
  // First, so that a half-deleted environment never looks whole.
  await rm(join(prefix, READY_MARKER), { force: true }).catch(() => {});
  await rm(prefix, { recursive: true, force: true, maxRetries: 3 });
}

export async function deleteEnvironment(prefix: string): Promise<void> {
  await erasePrefix(prefix);
  for (const file of [manifestFile(prefix), untrustedMark(prefix)]) await rm(file, { force: true });
}
