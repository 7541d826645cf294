import { packageBuild } from "../../tsup.base.ts";

export default packageBuild({
  index: "src/index.ts",
  tools: "src/agent/tools.ts",
  ai: "src/agent/ai.ts",
  mcp: "src/agent/mcp.ts",
  cli: "src/cli.ts",
});
