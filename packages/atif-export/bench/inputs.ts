/** Seeded inputs: lower-case words, with user and agent turns alternating. */
import type { ConversationRecords, Step, Trajectory } from "../dist/index.js";

let seed = 1;
function random(below: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}

const word = (): string =>
  String.fromCharCode(...Array.from({ length: 2 + random(8) }, () => 97 + random(26)));
const POOL = Array.from({ length: 50_000 }, word).join(" ");

function words(length: number): string {
  const start = random(POOL.length - length);
  return POOL.slice(start, start + length);
}

const time = (index: number): string =>
  new Date(Date.UTC(2026, 0, 1) + index * 1000 + random(1000)).toISOString();

function step(index: number): Step {
  const common = { step_id: index + 1, timestamp: time(index) };
  const extra = { surface: "text", interrupted: false };
  if (index % 2 === 0) return { ...common, source: "user", message: words(200), extra };
  const ids = [`call_${index}_0`, `call_${index}_1`];
  return {
    ...common,
    source: "agent",
    model_name: "model-a",
    message: words(400),
    tool_calls: ids.map((id) => ({
      tool_call_id: id,
      function_name: "search",
      arguments: { query: words(60), limit: random(50) },
      extra: { status: "ok" },
    })),
    observation: {
      results: ids.map((id) => ({
        source_call_id: id,
        content: words(500),
        extra: { status: "ok" },
      })),
    },
    metrics: {
      prompt_tokens: 1000 + random(1000),
      completion_tokens: random(500),
      cached_tokens: random(1000),
      cost_usd: random(9999) / 1e6,
    },
    llm_call_count: 2,
    extra,
  };
}

export function trajectory(steps: number): Trajectory {
  return {
    schema_version: "ATIF-v1.7",
    session_id: "bench",
    agent: { name: "bench", version: "1" },
    steps: Array.from({ length: steps }, (_, index) => step(index)),
  };
}

/** The same conversation as a host would store it. */
export function records(messages: number): ConversationRecords {
  const { steps } = trajectory(messages);
  const common = ({ step_id, timestamp }: Step) => ({
    id: `id${step_id}`,
    conversationId: "bench",
    createdAt: String(timestamp),
  });
  return {
    conversation: { id: "bench" },
    messages: steps.map((each) => ({
      ...common(each),
      role: each.source === "user" ? "user" : "assistant",
      content: String(each.message),
    })),
    turns: steps
      .filter(({ source }) => source === "agent")
      .map((each) => ({
        ...common(each),
        assistantMessageId: common(each).id,
        receipt: {
          modelId: "model-a",
          providerCallCount: 2,
          usage: {
            inputTokens: 1500,
            outputTokens: 250,
            pricingId: "list",
            estimatedCostMicroUsd: 4200,
          },
        },
        toolSteps: each.tool_calls?.map((call, sequence) => ({
          callId: call.tool_call_id,
          toolName: call.function_name,
          sequence,
          rawArguments: JSON.stringify(call.arguments),
          result: words(500),
        })),
      })),
  };
}

/** A Claude Code session: each response on two lines, and each result stored twice. */
export function* claudeCodeLog(bytes: number, session = 0): Generator<string> {
  // Sessions start a day apart, so that none looks like a copy of another.
  for (let index = session * 86_400, written = 0; written < bytes; index++) {
    const line = (part: string, type: string, message: object, more = {}): string =>
      `${JSON.stringify({ parentUuid: null, isSidechain: false, cwd: "/project", sessionId: `session-${session}`, requestId: `request-${index}`, version: "2.0.0", type, message, uuid: `${index}-${part}`, timestamp: time(index), ...more })}\n`;
    const usage = {
      input_tokens: 3,
      cache_read_input_tokens: random(90_000),
      cache_creation_input_tokens: random(900),
      output_tokens: random(500),
    };
    const reply = (block: object) => ({
      id: `msg_${index}`,
      role: "assistant",
      model: "model-a",
      content: [block],
      usage,
    });
    const id = `toolu_${index}`;
    const output = words(1500);
    const lines =
      line("text", "assistant", reply({ type: "text", text: words(400) })) +
      line(
        "use",
        "assistant",
        reply({ type: "tool_use", id, name: "Grep", input: { pattern: words(60) } }),
      ) +
      line(
        "result",
        "user",
        { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: output }] },
        { toolUseResult: { stdout: output } },
      );
    written += lines.length;
    yield lines;
  }
}
