import { copyFile } from "node:fs/promises";
import { packageBuild } from "../../tsup.base.ts";

export default packageBuild(
  {
    index: "src/index.ts",
    kernel: "src/kernels/index.ts",
    shapes: "src/shapes/index.ts",
    tools: "src/surfaces/tools/index.ts",
    ai: "src/surfaces/ai.ts",
    mcp: "src/surfaces/mcp.ts",
    flags: "src/surfaces/cli/flags.ts",
    cli: "src/cli.ts",
  },
  {
    shims: true,
    // Installed, the MCP SDK would double the package's size, so the part that is used is bundled.
    esbuildOptions(options) {
      options.alias = { "@modelcontextprotocol/server/_shims": "./src/surfaces/mcp-shims.ts" };
    },
    onSuccess: () =>
      copyFile("node_modules/@modelcontextprotocol/server/LICENSE", "dist/LICENSE-mcp-sdk.txt"),
  },
);
