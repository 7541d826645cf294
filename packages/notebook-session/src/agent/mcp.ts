import type { McpService } from "@benchwork/runtime-registry/mcp";
import { version } from "../../package.json";
import type { Notebook } from "../notebook.ts";
import { createNotebookTools, type NotebookToolOptions, notebookInstructions } from "./tools.ts";

export { mcpHandler, serveMcp } from "@benchwork/runtime-registry/mcp";

/** The notebook's tools and instructions, for `serveMcp` on stdio or `mcpHandler` over HTTP. */
export function notebookService(notebook: Notebook, options?: NotebookToolOptions): McpService {
  const tools = createNotebookTools(notebook, options);
  return { name: "benchwork", version, instructions: notebookInstructions(notebook), tools };
}
