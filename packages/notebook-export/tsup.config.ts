import { copyFile } from "node:fs/promises";
import { packageBuild } from "../../tsup.base.ts";

/** Installed whole, these take 7 MiB. As dev dependencies, only the parts in use are built in. */
const BUILT_IN = ["highlight.js", "temml"];

export default packageBuild(
  { index: "src/index.ts", html: "src/html.ts", node: "src/node.ts", cli: "src/cli.ts" },
  {
    // Leaves out imports of chunks that nothing is taken from, which users' bundlers warn of.
    treeshake: { moduleSideEffects: false },
    async onSuccess() {
      for (const name of BUILT_IN) {
        await copyFile(`node_modules/${name}/LICENSE`, `dist/${name}.LICENSE`);
      }
    },
  },
);
