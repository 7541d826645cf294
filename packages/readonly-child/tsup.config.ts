import { packageBuild } from "../../tsup.base.ts";

export default packageBuild(
  { index: "src/index.ts", ai: "src/ai.ts", pi: "src/pi.ts", cli: "src/cli.ts" },
  // This route to CommonJS keeps `import()`, which ESM-only pi needs; the default turns it into `require`.
  { treeshake: { moduleSideEffects: false } },
);
