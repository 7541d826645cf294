import { Hono } from "hono";
import * as z from "zod";
import { DEFAULT_BUDGET } from "../limits.ts";
import { questionText } from "../sessions/questions.ts";
import { checked, done, label, type SessionEnv } from "./guards.ts";

const budget = z.object({
  maxSteps: z.int().min(1).max(500).default(DEFAULT_BUDGET.maxSteps),
  maxTokens: z.int().min(1).default(DEFAULT_BUDGET.maxTokens),
});
const position = z.coerce.number<string>().int().min(1);

/** The built-in agent, the endpoint for the user's own, and the read-only sub-agent. */
export const agentRoutes = new Hono<SessionEnv>()
  .get("/agent", async (c) => c.json(await c.var.session.agent.view()))
  .post("/agent/task", checked("json", budget.extend({ text: questionText })), (c) => {
    const { text, ...limits } = c.req.valid("json");
    return done(c, c.var.session.agent.start(text, limits));
  })
  .post("/agent/retry", checked("json", budget), (c) =>
    done(c, c.var.session.agent.retry(c.req.valid("json"))),
  )
  .post("/agent/stop", (c) => done(c, c.var.session.agent.stop()))
  .post("/agent/take-back", (c) => done(c, c.var.session.agent.takeBack()))
  .put("/agent/trust", checked("json", z.object({ trustsAgents: z.boolean() })), (c) =>
    done(c, c.var.notebook.configure(c.req.valid("json"))),
  )
  .put("/sandbox", checked("json", z.object({ isSandboxed: z.boolean() })), (c) =>
    done(c, c.var.notebook.setSandbox(c.req.valid("json").isSandboxed)),
  )
  .all("/mcp", checked("query", z.object({ name: label.default("MCP agent") })), (c) =>
    c.var.session.answerMcp(c.req.valid("query").name, c.req.raw),
  )

  .get("/questions", (c) => c.json(c.var.session.questions.list()))
  .post("/questions", checked("json", z.object({ text: questionText })), (c) =>
    done(c, c.var.session.questions.ask(c.req.valid("json").text)),
  )
  .post("/questions/cancel", (c) => done(c, c.var.session.questions.cancel()))
  .get("/answers/:seq", async (c) =>
    c.json({ text: await c.var.session.questions.fullAnswer(Number(c.req.param("seq"))) }),
  )
  .get(
    "/excerpt",
    checked("query", z.object({ name: z.string(), offset: position, limit: position })),
    async (c) => {
      const { name, offset, limit } = c.req.valid("query");
      return c.json({ text: await c.var.session.questions.excerpt(name, offset, limit) });
    },
  );
