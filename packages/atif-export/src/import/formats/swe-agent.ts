/** SWE-agent and mini-swe-agent, which both wrap OpenAI's chat messages. */
import { compact, isObject, type JsonObject } from "../../json/value.ts";
import { readCount } from "../../tokens.ts";
import { type Builder, mark, markResult } from "../builder.ts";
import { asArray, asObject, asObjects, asString, fromSeconds } from "../fields.ts";
import type { Format } from "../importer.ts";
import { readCost } from "../usage.ts";
import { isPlainChat, readChat, someMessage } from "./chat.ts";
import { addOpenAiMessage, addOpenAiReply, openAiCounts } from "./openai.ts";
import { addResponse, ItemReader } from "./responses.ts";

/** mini-swe-agent 1 states an exit code only at the start of the output's text. */
function exitCodeIn(content: unknown): number | undefined {
  const text = asString(content) ?? asString(asObjects(content)[0]?.text) ?? "";
  const code = /^<returncode>(-?\d+)<\/returncode>/.exec(text)?.[1];
  return code === undefined ? undefined : Number(code);
}

function readInfo(builder: Builder, info: JsonObject): void {
  const { header, context } = builder;
  const stats = asObject(info.model_stats);
  header.agentVersion = asString(info.mini_version ?? info.swe_agent_version);
  header.extra = { exit_status: info.exit_status, submission: info.submission || undefined };
  header.totals = {
    total_prompt_tokens: readCount(stats.tokens_sent, context.warn),
    total_completion_tokens: readCount(stats.tokens_received, context.warn),
    total_cost_usd: readCost(stats.instance_cost),
  };
}

/** Without tool calls, these agents pass a command's output back in the user role. */
function addObservation(
  builder: Builder,
  time: unknown,
  content: unknown,
  extra: JsonObject,
): void {
  const failed = Boolean(extra.interrupt_type === "FormatError" || extra.exception_info);
  const outcome = markResult({}, failed, extra.returncode ?? exitCodeIn(content));
  builder.addStep("system", time, content, { extra: outcome.extra });
}

function miniMessageReader(): (builder: Builder, message: JsonObject) => void {
  let hasReplied = false;
  return (builder, message) => {
    const { role, content } = message;
    const extra = asObject(message.extra);
    const time = fromSeconds(extra.timestamp ?? message.timestamp);
    const response = asObject(extra.response);
    if (message.object === "response") {
      const step = addResponse(new ItemReader(builder), message);
      if (step.metrics) step.metrics = compact({ ...step.metrics, cost_usd: readCost(extra.cost) });
      hasReplied = true;
      return;
    }
    // A reply that could not be parsed survives only on the message that complains about it.
    if (role === "assistant" || isObject(extra.response)) {
      const counts = openAiCounts(response.usage ?? message.usage, builder.context.warn);
      const priced = counts && { ...counts, costUsd: extra.cost };
      const step = builder.addModelCall(time, response.model, priced);
      if (role === "assistant") addOpenAiReply(builder, step, message);
      else {
        const reply = asObject(asObjects(response.choices)[0]?.message);
        addOpenAiReply(builder, step, { content: extra.model_response, ...reply, tool_calls: [] });
        step.extra = compact({ rejected_tool_calls: reply.tool_calls });
      }
      hasReplied = true;
    }
    if (role === "tool" || message.type === "function_call_output") {
      const id = message.tool_call_id ?? message.call_id;
      const result = builder.addResult(id, content ?? message.output, false, time);
      markResult(result, Boolean(extra.exception_info), extra.returncode);
    } else if (role === "exit") {
      const step = builder.addStep("system", time, content);
      step.extra = compact({ exit_status: extra.exit_status });
      if (extra.exit_status && extra.exit_status !== "Submitted") {
        mark(step, { is_error: true, error: asString(extra.traceback) });
      }
    } else if (role === "user") {
      const interrupt = asString(extra.interrupt_type);
      // In interactive mode the person can break in, or reject a command.
      const isTyped = interrupt ? interrupt.startsWith("User") : !hasReplied;
      if (isTyped) builder.addStep("user", time, content);
      else addObservation(builder, time, content, extra);
    } else if (role !== "assistant") addOpenAiMessage(builder, message);
  };
}

export const miniSweAgent: Format = {
  recognizes: (record) =>
    someMessage(
      record,
      ({ role, content, extra }) =>
        (role === "user" && exitCodeIn(content) !== undefined) ||
        asString(record.trajectory_format)?.startsWith("mini-swe-agent") ||
        asObject(record.info).model_stats ||
        asObject(asObject(extra).response).usage,
    ),
  read(builder) {
    const chat = readChat(builder, miniMessageReader());
    return {
      add(record) {
        chat.add(record);
        if (isObject(record.info)) readInfo(builder, record.info);
      },
    };
  },
};

export const sweAgent: Format = {
  recognizes: ({ history, trajectory, info }) =>
    Array.isArray(history) &&
    isPlainChat({ messages: history }) &&
    (Array.isArray(trajectory) ||
      isObject(asObject(info).model_stats) ||
      "agent" in asObject(history[0])),
  read: (builder) => ({
    add(record) {
      if (!Array.isArray(record.history)) return builder.context.warnUnknown("record", record.type);
      let hasReplied = false;
      builder.context.eachIn("history", record.history, (item) => {
        const message = asObject(item);
        const { role, content } = message;
        if (message.is_demo === true) {
          const step = builder.addStep("system", undefined, content);
          step.extra = compact({ is_demo: true, tool_calls: message.tool_calls });
        } else if (role === "user" && hasReplied) addObservation(builder, undefined, content, {});
        else {
          hasReplied ||= role === "assistant";
          const [tool_call_id] = asArray(message.tool_call_ids);
          addOpenAiMessage(builder, { tool_call_id, ...message });
        }
      });
      readInfo(builder, asObject(record.info));
    },
  }),
};
