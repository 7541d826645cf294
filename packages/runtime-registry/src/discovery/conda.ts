import type { Disk } from "./disk.ts";

export interface CondaRecord {
  name: string;
  version: string;
  build: string;
  file: string;
}

/** Splits from the right, as only the name may hold a dash. */
export function parseCondaRecords(files: string[]): CondaRecord[] {
  return files.flatMap((file) => {
    const [, name, version, build] = /^(.+)-([^-]+)-([^-]+)\.json$/.exec(file) ?? [];
    return name && version && build ? [{ name, version, build, file }] : [];
  });
}

export interface CondaPrefix {
  kind: "conda" | "pixi";
  name: string;
  python?: CondaRecord;
  r?: CondaRecord;
}

export function readCondaPrefix(disk: Disk, prefix: string): Promise<CondaPrefix | undefined> {
  const { fs, path } = disk;
  return disk.once(`conda ${prefix}`, async () => {
    const files = await fs.list(path.join(prefix, "conda-meta"));
    if (files.length === 0) return undefined;
    const records = parseCondaRecords(files.filter((file) => /^(python|r-base)-\d/.test(file)));
    return {
      kind: files.includes("pixi") ? "pixi" : "conda",
      name: path.basename(prefix),
      python: records.find(({ name }) => name === "python"),
      r: records.find(({ name }) => name === "r-base"),
    };
  });
}
