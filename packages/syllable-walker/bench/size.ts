import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import type { Row } from "./measure.ts";

async function gzipped(external: string[]): Promise<string> {
  // From the source, where the starters are still a module of their own.
  const entryPoints = [fileURLToPath(new URL("../src/index.ts", import.meta.url))];
  const { outputFiles } = await build({
    entryPoints,
    external,
    bundle: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    write: false,
  });
  return `${(gzipSync(outputFiles[0]?.contents ?? "").length / 1000).toFixed(2)} KB`;
}

export async function benchSize(): Promise<Row[]> {
  return [
    [
      "Main entry, gzipped, without zod and the starters",
      await gzipped(["zod", "../starters/starters.ts", "./starters/starters.ts"]),
    ],
    ["Main entry, gzipped, without zod", await gzipped(["zod"])],
    ["Main entry, gzipped, whole", await gzipped([])],
  ];
}
