import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { onAbort } from "../callbacks.ts";
import type { AgentTool } from "./tools/tools.ts";

export interface McpService {
  name: string;
  version: string;
  instructions?: string;
  tools: Record<string, AgentTool>;
}

/** By request id. Over HTTP, a cancellation comes to another server object than its call did. */
type Running = Map<unknown, AbortController>;

function createServer(
  { name, version, instructions, tools }: McpService,
  running: Running,
): McpServer {
  const server = new McpServer({ name, version }, { instructions });
  server.server.setNotificationHandler("notifications/cancelled", ({ params }) =>
    running.get(params.requestId)?.abort(),
  );
  for (const { name, description, inputSchema, readOnly, execute } of Object.values(tools)) {
    const definition = { description, inputSchema, annotations: { readOnlyHint: readOnly } };
    server.registerTool(name, definition, async (input, { mcpReq }) => {
      // Only until the answer: a cell that goes on must outlast its request.
      const cancel = new AbortController();
      const stopListening = onAbort(mcpReq.signal, () => cancel.abort());
      running.set(mcpReq.id, cancel);
      const { ok, content, details } = await execute(input, { signal: cancel.signal });
      stopListening();
      running.delete(mcpReq.id);
      // A client shows `_meta` to its host, and not to the model.
      const receipt = (details as { target?: unknown } | undefined)?.target;
      return {
        content,
        // Gemini CLI turns the images of an error into text. The text says that the cell failed.
        isError: !ok && content.length === 1,
        ...(receipt !== undefined && { _meta: { "benchwork/receipt": receipt } }),
      };
    });
  }
  return server;
}

/** Serves on stdin and stdout, until the client leaves or the signal fires. */
export async function serveMcp(service: McpService, signal?: AbortSignal): Promise<void> {
  const running: Running = new Map();
  const connection = serveStdio(() => createServer(service, running));
  await new Promise<void>((resolve) => {
    for (const event of ["end", "close"]) process.stdin.once(event, resolve);
    onAbort(signal, resolve);
  });
  await connection.close();
}

/** Answers one client's requests over HTTP. It checks no one's identity: put it behind your own check. */
export function mcpHandler(service: McpService): (request: Request) => Promise<Response> {
  const running: Running = new Map();
  const handler = createMcpHandler(() => createServer(service, running));
  return (request) => handler.fetch(request);
}
