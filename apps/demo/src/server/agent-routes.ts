import { Hono } from "hono";
import * as z from "zod";
import { DEFAULT_BUDGET } from "../limits.ts";
import { questionText } from "../sessions/questions.ts";
import { checked, command, done, label, type SessionEnv } from "./guards.ts";

const budget = z.object({
  maxSteps: z.int().min(1).max(500).default(DEFAULT_BUDGET.maxSteps),
  maxTokens: z.int().min(1).default(DEFAULT_BUDGET.maxTokens),
});
const question = z.object({ text: questionText });
const task = budget.extend(question.shape);
const trust = z.object({ trustsAgents: z.boolean() });
const sandbox = z.object({ isSandboxed: z.boolean() });
const position = z.coerce.number<string>().int().min(1);
const excerpt = z.object({ name: z.string(), offset: position, limit: position });

/** The built-in agent, the endpoint for the user's own, and the read-only sub-agent. */
export const agentRoutes = new Hono<SessionEnv>()
  .get("/agent", async (c) => c.json(await c.var.session.agent.view()))
  .post("/agent/task", ...command(task, ({ text, ...rest }, { agent }) => agent.start(text, rest)))
  .post("/agent/retry", ...command(budget, (limits, { agent }) => agent.retry(limits)))
  .post("/agent/stop", (c) => done(c, c.var.session.agent.stop()))
  .post("/agent/take-back", (c) => done(c, c.var.session.agent.takeBack()))
  .put("/agent/trust", ...command(trust, (settings, { notebook }) => notebook.configure(settings)))
  .put("/sandbox", ...command(sandbox, (to, { notebook }) => notebook.setSandbox(to.isSandboxed)))
  .all("/mcp", checked("query", z.object({ name: label.default("MCP agent") })), (c) =>
    c.var.session.answerMcp(c.req.valid("query").name, c.req.raw),
  )

  .get("/questions", (c) => c.json(c.var.session.questions.list()))
  .post("/questions", ...command(question, ({ text }, { questions }) => questions.ask(text)))
  .post("/questions/cancel", (c) => done(c, c.var.session.questions.cancel()))
  .get("/answers/:seq", async (c) =>
    c.json({ text: await c.var.session.questions.fullAnswer(Number(c.req.param("seq"))) }),
  )
  .get("/excerpt", checked("query", excerpt), async (c) => {
    const { name, offset, limit } = c.req.valid("query");
    return c.json({ text: await c.var.session.questions.excerpt(name, offset, limit) });
  });
