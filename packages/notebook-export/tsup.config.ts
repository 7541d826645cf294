import { resolve } from "node:path";
import type { Options } from "tsup";
import { packageBuild } from "../../tsup.base.ts";

/** The same library for everywhere but Node, with a hash that needs no `node:crypto`. */
const portable: Options = {
  entry: { portable: "src/index.ts" },
  format: "esm",
  platform: "neutral",
  target: "es2023",
  esbuildPlugins: [
    {
      name: "portable-sha256",
      setup(build) {
        build.onResolve({ filter: /\/sha256\.ts$/ }, () => ({
          path: resolve("src/sha256.portable.ts"),
        }));
      },
    },
  ],
};

export default [
  // Both builds run at once, so neither may clean away the other's file.
  packageBuild({ index: "src/index.ts", cli: "src/cli.ts" }, { clean: ["!portable.js"] }),
  portable,
];
