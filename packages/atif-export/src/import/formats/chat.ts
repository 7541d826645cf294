/** What the message lists of chat APIs share: requests and responses that wrap the messages. */
import { compact, isObject, type JsonObject } from "../../json/value.ts";
import type { Builder } from "../builder.ts";
import { asArray, asObject, asObjects, asString, fromSeconds, kinds } from "../fields.ts";
import type { Reader } from "../importer.ts";

const ROLES = kinds("system developer user assistant tool function");

/** A chat completion holds its message in `choices`, with the usage beside it. */
function unwrapResponse(record: JsonObject): JsonObject {
  if (!Array.isArray(record.choices)) return record;
  const { usage, model, created } = record;
  const { message } = asObject(record.choices[0]);
  return { ...asObject(message), usage, model, timestamp: fromSeconds(created) };
}

export const roleOf = (record: JsonObject): string | undefined =>
  asString(unwrapResponse(record).role)?.trim().toLowerCase();

/** Whether the record is a message that passes the test, or a request that holds one. */
export function someMessage(record: JsonObject, test: (message: JsonObject) => unknown): boolean {
  const messages = Array.isArray(record.messages)
    ? asObjects(record.messages)
    : [unwrapResponse(record)];
  return messages.some((message) => ROLES.has(roleOf(message)) && test(message));
}

/** A message that any chat API could have sent. A role alone is not enough: accounts have roles too. */
export const isPlainChat = (record: JsonObject): boolean =>
  (Array.isArray(record.messages) && record.messages.length === 0) ||
  someMessage(record, ({ content }) =>
    Array.isArray(content)
      ? content.every((block) => typeof block === "string" || asObject(block).type)
      : typeof content === "string" || content === null,
  );

export function toolDefinitions(tools: unknown): JsonObject[] {
  return asArray(tools)
    .filter(isObject)
    .map((tool) => {
      const { name, description, input_schema, parameters = input_schema } = tool;
      if (!isObject(parameters)) return tool;
      return { type: "function", function: compact({ name, description, parameters }) };
    });
}

/** Whether the message has something to read. It is counted in a warning if not. */
export function hasBody(builder: Builder, message: JsonObject, fields: string[]): boolean {
  if (fields.some((field) => field in message)) return true;
  builder.context.warnUnknown("message without content, of role", message.role);
  return false;
}

/** Warns about fields that hold part of the conversation in another API's form. */
export function warnOfForeign(builder: Builder, message: JsonObject, fields: string[]): void {
  for (const field of fields) {
    const value = message[field];
    if (isObject(value) || asArray(value).length > 0) builder.context.warnUnknown("field", field);
  }
}

export function readChat(
  builder: Builder,
  addMessage: (builder: Builder, message: JsonObject) => void,
): Reader {
  const add = (value: unknown): void => {
    const record = asObject(value);
    if (asArray(record.choices).length > 1)
      builder.context.warnUnknown("choice", "after the first");
    const message = unwrapResponse(record);
    addMessage(builder, { ...message, role: roleOf(message) });
  };
  return {
    add(record) {
      if (!Array.isArray(record.messages)) return add(record);
      builder.header.modelName = asString(record.model);
      builder.header.toolDefinitions = toolDefinitions(record.tools);
      if (record.system) add({ role: "system", content: record.system });
      builder.context.eachIn("messages", record.messages, add);
      if (Array.isArray(record.choices)) add(record);
      else if (!record.steps) warnOfForeign(builder, record, ["usage", "response"]);
    },
  };
}
