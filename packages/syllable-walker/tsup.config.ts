import { copyFile } from "node:fs/promises";
import { packageBuild } from "../../tsup.base.ts";

export default packageBuild(
  {
    index: "src/index.ts",
    hyphenation: "src/hyphenation.ts",
    node: "src/node.ts",
    workbench: "src/workbench.ts",
    cli: "src/cli.ts",
  },
  {
    // Drops imports of chunks that an entry does not use, which users' bundlers would warn about.
    treeshake: { moduleSideEffects: false },
    noExternal: [/^hyphen($|\/en-)/],
    onSuccess: () => copyFile("node_modules/hyphen/LICENSE", "dist/hyphen.LICENSE"),
  },
);
