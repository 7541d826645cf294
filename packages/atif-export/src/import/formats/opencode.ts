/** What `opencode export` writes, in OpenCode 1 (`{info, parts}` messages) and 2 (flat ones). */
import { isObject, type JsonObject } from "../../json/value.ts";
import { isCount } from "../../tokens.ts";
import { type Builder, mark, markResult, type OpenStep } from "../builder.ts";
import { errorText, readParts, textOf } from "../content.ts";
import { asArray, asObject, asObjects, asString, fromMilliseconds, kinds } from "../fields.ts";
import type { Format } from "../importer.ts";
import { addUp, type Counts } from "../usage.ts";

const QUIET_PARTS = kinds("step-start step-finish snapshot patch agent compaction");
const QUIET_MESSAGES = kinds("idle agent-switched model-switched location-switched");

const timeOf = (info: JsonObject): unknown => fromMilliseconds(asObject(info.time).created);
const messageOf = (error: unknown): string | undefined =>
  asString(asObject(asObject(error).data).message) ?? errorText(error);

function countsOf(builder: Builder, { tokens, cost }: JsonObject): Counts | undefined {
  if (!isObject(tokens)) return undefined;
  const { read, write } = asObject(tokens.cache);
  const { total, output, reasoning } = tokens;
  const prompt = addUp([tokens.input, read, write], builder.context.warn);
  return {
    prompt,
    // `output` includes reasoning in older releases only, so the total is the safer source.
    completion:
      isCount(total) && total > 0 && total >= prompt ? total - prompt : [output, reasoning],
    cached: read,
    costUsd: cost,
    extra: { cache_creation_input_tokens: write, reasoning_tokens: reasoning },
  };
}

function addTool(builder: Builder, step: OpenStep, part: JsonObject): void {
  const id = part.callID ?? part.id;
  const { status, input, output, content, error, metadata, structured, attachments } = asObject(
    part.state,
  );
  builder.addCall(step, id, part.tool ?? part.name, input ?? {});
  if (status !== "completed" && status !== "error") return;
  const texts = [output, errorText(error)].flatMap((text) =>
    typeof text === "string" ? { type: "text", text } : [],
  );
  const blocks = [...asArray(content), ...texts, ...asArray(attachments)];
  const result = builder.addResult(
    id,
    blocks.length > 0 ? blocks : (output ?? structured),
    // A call that fits no tool is answered by one named `invalid`, which succeeds.
    status === "error" || part.tool === "invalid",
  );
  const { exit, sessionId } = asObject(metadata ?? structured);
  markResult(result, false, exit);
  if (typeof sessionId === "string") result.extra = { ...result.extra, agent_id: sessionId };
}

function addReply(builder: Builder, info: JsonObject, parts: JsonObject[]): OpenStep[] {
  const model = info.modelID ?? asObject(info.model).id;
  const finishes = parts.filter(({ type }) => type === "step-finish");
  // Older releases put several model calls in a message, whose own tokens are only the last call's.
  const usages = finishes.length > 1 ? finishes : [info];
  const steps = usages.map((usage) =>
    builder.addModelCall(timeOf(info), model, countsOf(builder, usage)),
  );
  const notices: OpenStep[] = [];
  let finished = 0;
  for (const part of parts) {
    const step = steps[Math.min(finished, steps.length - 1)] as OpenStep;
    if (part.type === "tool") addTool(builder, step, part);
    else if (part.type === "reasoning") step.reasoning.push(asString(part.text) ?? "");
    else if (part.type === "retry")
      notices.push(builder.addFailure(timeOf(part), messageOf(part.error)));
    else if (part.type === "step-finish") finished++;
    else if (!QUIET_PARTS.has(part.type)) builder.addContent(step, part);
  }
  const last = steps.at(-1) as OpenStep;
  if (info.error) {
    const { name, type } = asObject(info.error);
    const isAborted = name === "MessageAbortedError" || type === "aborted";
    mark(last, { [isAborted ? "interrupted" : "is_error"]: true, error: messageOf(info.error) });
  }
  if (info.summary === true) notices.push(builder.addCompaction(timeOf(info), textOf(last.parts)));
  return [...steps, ...notices];
}

function addUserParts(builder: Builder, info: JsonObject, parts: JsonObject[]): OpenStep[] {
  const said = parts
    .filter(({ type }) => !QUIET_PARTS.has(type))
    .map((part) => (part.type === "subtask" ? { type: "text", text: part.prompt } : part));
  if (said.length === 0) return [];
  const read = (synthetic: boolean) =>
    readParts(
      said.filter((part: JsonObject) => (part.synthetic === true) === synthetic),
      builder.context,
    );
  return builder.addPrompt(timeOf(info), read(false), read(true));
}

function addMessage(builder: Builder, message: JsonObject): OpenStep[] {
  const { info, type, text } = message;
  const time = timeOf(message);
  if (isObject(info)) {
    if (info.role === "assistant") return addReply(builder, info, asObjects(message.parts));
    if (info.role === "user") return addUserParts(builder, info, asObjects(message.parts));
    builder.context.warnUnknown("role", info.role);
  } else if (type === "assistant") return addReply(builder, message, asObjects(message.content));
  else if (type === "user") {
    const toBlock = (file: JsonObject) => ({ ...file, type: "file", filename: file.name });
    return [builder.addStep("user", time, [text, ...asObjects(message.files).map(toBlock)])];
  } else if (type === "synthetic" || type === "system" || type === "skill")
    return [builder.addStep("system", time, text)];
  else if (type === "compaction") {
    const counts = countsOf(builder, message);
    const call = counts ? [builder.addModelCall(time, asObject(message.model).id, counts)] : [];
    return [...call, builder.addCompaction(time, message.summary)];
  } else if (type === "shell") {
    const output = asObject(message.output).output ?? message.output;
    return [builder.addCommand(time, message.command, output, message.exit)];
  } else if (!QUIET_MESSAGES.has(type)) builder.context.warnUnknown("message type", type);
  return [];
}

const isExport = ({ info, messages }: JsonObject): boolean =>
  Array.isArray(messages) && (asString(asObject(info).id)?.startsWith("ses_") ?? false);

export const openCode: Format = {
  recognizes: isExport,
  read: (builder) => ({
    add(record) {
      if (!isExport(record)) return builder.context.warnUnknown("record", record.type);
      const { id, version, parentID, revert } = asObject(record.info);
      builder.header.sessionId = asString(id);
      builder.header.agentVersion = asString(version);
      builder.header.extra = { parent_session: asString(parentID) };
      const { messageID: revertedTo } = asObject(revert);
      let isUndone = false;
      builder.context.eachIn("messages", asArray(record.messages), (item) => {
        const message = asObject(item);
        isUndone ||=
          revertedTo !== undefined && revertedTo === (asObject(message.info).id ?? message.id);
        for (const step of addMessage(builder, message))
          if (isUndone) mark(step, { rolled_back: true });
      });
    },
  }),
};
