import { packageBuild } from "../../tsup.base.ts";

export default packageBuild({
  index: "src/index.ts",
  hyphenation: "src/hyphenation.ts",
  node: "src/node.ts",
  workbench: "src/workbench.ts",
  cli: "src/cli.ts",
});
