import { packageBuild } from "../../tsup.base.ts";

export default packageBuild({
  index: "src/index.ts",
  import: "src/import/index.ts",
  node: "src/node/index.ts",
  cli: "src/cli.ts",
});
