/** What the two vendors' message lists share: requests and responses that wrap the messages. */
import { AtifExportError } from "../errors.ts";
import { compact, isObject, type JsonObject } from "../json/value.ts";
import type { Trajectory } from "../schema.ts";
import type { Warn } from "../warnings.ts";
import { addAnthropicMessage } from "./anthropic.ts";
import {
  asArray,
  asObject,
  asString,
  type Context,
  type Reader,
  readTimestamp,
} from "./context.ts";
import { addOpenAiMessage } from "./openai.ts";
import { type Header, Thread } from "./thread.ts";

export type ChatFormat = "openai" | "anthropic";

/** A chat completion holds its message in `choices`, with the usage beside it. */
export function unwrapResponse(record: JsonObject): JsonObject {
  if (!Array.isArray(record.choices)) return record;
  const { usage, model, created } = record;
  const timestamp = typeof created === "number" ? new Date(created * 1000) : undefined;
  return { ...asObject(asObject(record.choices[0]).message), usage, model, timestamp };
}

export const roleOf = (record: JsonObject): string | undefined =>
  asString(unwrapResponse(record).role)?.trim().toLowerCase();

function toolDefinition(tool: JsonObject): JsonObject {
  if (!isObject(tool.input_schema)) return tool;
  const { name, description, input_schema: parameters } = tool;
  return { type: "function", function: compact({ name, description, parameters }) };
}

export class ChatReader implements Reader {
  readonly #thread = new Thread();
  readonly #header: Header;
  readonly #context: Context;
  readonly #addMessage: typeof addOpenAiMessage;
  #sawRequest = false;

  constructor(format: ChatFormat, context: Context) {
    this.#header = { agentName: format };
    this.#context = context;
    this.#addMessage = format === "openai" ? addOpenAiMessage : addAnthropicMessage;
  }

  add(record: JsonObject, warn: Warn): void {
    if (Array.isArray(record.messages)) this.#addRequest(record, warn);
    else this.#add(record, warn);
  }

  #add(record: JsonObject, warn: Warn): void {
    const message = unwrapResponse(record);
    const role = roleOf(message);
    const timestamp = readTimestamp(message.timestamp, warn);
    this.#addMessage(this.#thread, { ...message, role }, timestamp, this.#context, warn);
  }

  #addRequest(request: JsonObject, warn: Warn): void {
    // Two requests are two conversations, or one sent twice; joined, either would be wrong.
    if (this.#sawRequest) {
      const message =
        'The log holds more than one "messages" list. Import one conversation at a time.';
      throw new AtifExportError("unknown_format", message);
    }
    this.#sawRequest = true;
    this.#header.modelName = asString(request.model);
    this.#header.toolDefinitions = asArray(request.tools).filter(isObject).map(toolDefinition);
    if (request.system) this.#add({ role: "system", content: request.system }, warn);
    asArray(request.messages).forEach((message, index) => {
      this.#add(asObject(message), (code, text) => warn(code, `messages[${index}]: ${text}`));
    });
  }

  finish(): Trajectory | undefined {
    return this.#thread.isEmpty
      ? undefined
      : this.#thread.toTrajectory(this.#header, this.#context);
  }
}
