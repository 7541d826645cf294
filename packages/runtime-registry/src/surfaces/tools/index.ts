export { type ModelResult, toModelResult } from "./model-result.ts";
export { type AgentTool, createTools, type ToolOptions, type ToolResult } from "./tools.ts";
