import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type { SessionService } from "../session/service.ts";
import { Step } from "./step.ts";
import { notebookTools } from "./tools.ts";

/** Older clients cancel a call in a request of its own, which another server object answers. */
const running = new Map<string, AbortController>();

/** Answers one MCP request about a session. Each call is recorded as a step of the agent `name`. */
export function answerMcp(
  sessions: SessionService,
  id: string,
  name: string,
  request: Request,
): Promise<Response> {
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "benchwork-demo", version: "1" });
    const keyOf = (requestId: unknown): string => JSON.stringify([id, name, requestId]);
    server.server.setNotificationHandler("notifications/cancelled", ({ params }) =>
      running.get(keyOf(params.requestId))?.abort(),
    );
    for (const tool of notebookTools(sessions, id)) {
      const { description, inputSchema } = tool;
      server.registerTool(tool.name, { description, inputSchema }, async (input, { mcpReq }) => {
        const calls = [{ id: "only", name: tool.name, arguments: JSON.stringify(input) }];
        const step = await Step.begin(sessions.get(id), name, "", { model: null, calls });
        const cancel = new AbortController();
        running.set(keyOf(mcpReq.id), cancel);
        const signal = AbortSignal.any([cancel.signal, mcpReq.signal, request.signal]);
        const { ok, content } = await tool
          .call(input, step, "only", { signal })
          .finally(() => running.delete(keyOf(mcpReq.id)));
        return { content, isError: !ok };
      });
    }
    return server;
  });
  return handler.fetch(request);
}
