/** The items of OpenAI's Responses API, which Codex logs too. */
import type { ResultDraft } from "../../draft.ts";
import type { JsonObject } from "../../json/value.ts";
import { type Builder, markResult, type OpenStep } from "../builder.ts";
import { errorText, readParts } from "../content.ts";
import { asArray, asObject, asObjects, asString, kinds } from "../fields.ts";

/** For each kind of call, its arguments. A built-in tool is named after its kind. */
const CALL_ARGUMENTS = new Map<unknown, (item: JsonObject) => unknown>([
  ["function_call", (item) => item.arguments],
  ["custom_tool_call", (item) => ({ input: item.input ?? "" })],
  ["mcp_call", (item) => item.arguments],
  ["mcp_approval_request", (item) => item.arguments],
  ["hosted_tool_call", (item) => item.arguments ?? item.providerData ?? {}],
  ["tool_search_call", (item) => item.arguments],
  ["web_search_call", (item) => item.action ?? {}],
  ["file_search_call", (item) => ({ queries: item.queries })],
  ["code_interpreter_call", (item) => ({ code: item.code })],
  ["program", (item) => ({ code: item.code })],
  ["computer_call", (item) => item.action ?? { actions: item.actions }],
  ["local_shell_call", (item) => item.action],
  ["shell_call", (item) => item.action],
  ["apply_patch_call", (item) => item.operation],
  ["image_generation_call", (item) => ({ prompt: item.revised_prompt ?? "" })],
]);
const OUTPUTS = kinds(`function_call_output function_call_result custom_tool_call_output
  tool_search_output computer_call_output computer_call_result local_shell_call_output
  shell_call_output apply_patch_call_output mcp_approval_response program_output`);

export const isCall = (item: JsonObject): boolean => CALL_ARGUMENTS.has(item.type);
export const isOutput = (item: JsonObject): boolean => OUTPUTS.has(item.type);
export const isModelItem = (item: JsonObject): boolean =>
  item.type === "reasoning" || item.role === "assistant" || isCall(item);
export const callIdOf = (item: JsonObject): string | undefined =>
  asString(item.call_id ?? item.callId ?? item.approval_request_id ?? item.id);

/** What a tool that the provider runs has returned. It is part of the call's own item. */
function ownOutput(item: JsonObject): unknown {
  if (item.type === "image_generation_call" && typeof item.result === "string") {
    const type = `image/${asString(item.output_format) ?? "png"}`;
    return { type: "input_image", image_url: `data:${type};base64,${item.result}` };
  }
  return errorText(item.error) ?? item.output ?? item.outputs ?? item.results;
}

export function addModelItem(builder: Builder, step: OpenStep, item: JsonObject): void {
  if (item.type === "reasoning") {
    const blocks = [item.summary, item.content, item.rawContent].flatMap(asArray);
    for (const { text } of readParts(blocks, builder.context)) step.reasoning.push(text ?? "");
  } else if (isCall(item)) {
    const name = asString(item.name) ?? String(item.type).replace(/_call$/, "");
    const id =
      (item.type === "mcp_call" ? asString(item.id) : callIdOf(item)) ??
      `${name}_${builder.steps.size}_${step.calls.length + 1}`;
    builder.addCall(step, id, name, CALL_ARGUMENTS.get(item.type)?.(item));
    const output = ownOutput(item);
    const failed = item.error != null || item.status === "failed";
    if (output != null || failed) builder.addResult(id, output, failed);
  } else builder.addContent(step, item.content);
}

export function addOutput(builder: Builder, item: JsonObject, time?: unknown): ResultDraft {
  const { output = item.result, tools, approve, reason } = item;
  const given = item.type === "mcp_approval_response" ? { approve, reason } : (output ?? tools);
  const isScreenshot = asObject(given).type === "computer_screenshot";
  const content = isScreenshot ? { ...asObject(given), type: "input_image" } : given;
  const failed = item.status === "failed" || approve === false;
  const result = builder.addResult(callIdOf(item), content, failed, time);
  if (item.type !== "shell_call_output") return result;
  const codes = asObjects(output).map(({ outcome }) => asObject(outcome).exit_code);
  return markResult(result, false, codes.find(Boolean) ?? codes[0]);
}
