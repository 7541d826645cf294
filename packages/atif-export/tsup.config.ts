import { packageBuild } from "../../tsup.base.ts";

export default packageBuild(
  {
    index: "src/index.ts",
    import: "src/import/index.ts",
    node: "src/node/index.ts",
    cli: "src/cli.ts",
  },
  // Drops bare imports of shared chunks, which make a user's bundler warn under `sideEffects: false`.
  { treeshake: { moduleSideEffects: false } },
);
