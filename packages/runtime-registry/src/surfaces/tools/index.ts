export { RUNTIME_TOOLS, type RuntimeContext } from "./definitions.ts";
export {
  type ModelResult,
  outputsResult,
  shorten,
  toModelResult,
  withText,
} from "./model-result.ts";
export { outputText } from "./output-text.ts";
export { bindDefault, defaultRuntime, enterSandbox } from "./prepare.ts";
export {
  type CallControls,
  CLIENT_WAIT_MS,
  defineTool,
  said,
  type ToolDefinition,
  type ToolDescription,
  type ToolResult,
  ToolSet,
  type ToolSetOptions,
} from "./tool-set.ts";
export { type AgentTool, createTools, type RuntimeToolName, type ToolOptions } from "./tools.ts";
export { trackFiles } from "./track-files.ts";
