/** What a person typed to Claude Code, as opposed to what the harness sent in their role. */
import { append } from "../../append.ts";
import type { JsonObject } from "../../json/value.ts";
import type { ContentPart } from "../../schema.ts";
import { type Builder, mark, type OpenStep } from "../builder.ts";
import { blocksOf, readParts, textPart } from "../content.ts";
import { asObject, asString } from "../fields.ts";

const HARNESS_TEXT =
  /^\s*(?:<local-command-|<bash-std(?:out|err)>|<task-notification>|\[Request interrupted|Stop hook feedback:)/;
const LEADING_ELEMENT = /\s*<(system-reminder|ide_opened_file|ide_selection)>[\s\S]*?<\/\1>/y;

/** Whether a user line or a queued command says that no person wrote it. */
export function isFromHarness({ isMeta, isSynthetic, commandMode, origin }: JsonObject): boolean {
  const { kind = "human" } = asObject(origin);
  return (
    isMeta === true ||
    isSynthetic === true ||
    commandMode === "task-notification" ||
    (kind ?? "human") !== "human"
  );
}

export function addClaudePrompt(
  builder: Builder,
  time: unknown,
  content: unknown,
  fromHarness: boolean,
): OpenStep[] {
  const typed: ContentPart[] = [];
  const injected: ContentPart[] = [];
  for (const part of readParts(content, builder.context)) {
    const text = part.text ?? "";
    let start = 0;
    LEADING_ELEMENT.lastIndex = 0;
    while (LEADING_ELEMENT.test(text)) start = LEADING_ELEMENT.lastIndex;
    const rest = text.slice(start);
    if (fromHarness || HARNESS_TEXT.test(rest)) injected.push(part);
    else if (start === 0) typed.push(part);
    else {
      injected.push(textPart(text.slice(0, start).trim()));
      if (rest.trim()) typed.push(textPart(rest.trim()));
    }
  }
  const steps = builder.addPrompt(time, typed, injected);
  const isInterruption = injected.some(({ text }) => text?.startsWith("[Request interrupted"));
  if (isInterruption && steps[0]) mark(steps[0], { interrupted: true });
  return steps;
}

const keyOf = (content: unknown): string =>
  blocksOf(content)
    .map((block) => asString(block) ?? asString(asObject(block).text) ?? "")
    .join("")
    .trim();

/**
 * Prompts typed while the model works. A delivery is logged as a `remove` operation, as a
 * `queued_command` attachment, or as both in either order, and must make one step.
 */
export class PromptQueue {
  readonly #builder: Builder;
  #waiting: unknown[] = [];
  /** The steps of deliveries that only an operation has recorded so far, by their text. */
  readonly #removed = new Map<string, OpenStep[][]>();
  /** The number of deliveries that only an attachment has recorded so far, by their text. */
  readonly #attached = new Map<string, number>();

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  addOperation({ operation, content, timestamp }: JsonObject): OpenStep[] {
    if (operation === "enqueue") {
      this.#waiting.push(content);
      return [];
    }
    // An operation without content concerns the oldest prompt.
    const index =
      content == null ? 0 : this.#waiting.findIndex((each) => keyOf(each) === keyOf(content));
    const prompt = (index < 0 ? undefined : this.#waiting.splice(index, 1)[0]) ?? content;
    if (operation === "popAll") this.#waiting = [];
    else if (operation !== "remove" && operation !== "dequeue")
      this.#builder.context.warnUnknown("queue operation", operation);
    if (operation !== "remove" || prompt == null) return [];
    const key = keyOf(prompt);
    const attached = this.#attached.get(key) ?? 0;
    if (attached > 0) {
      this.#attached.set(key, attached - 1);
      return [];
    }
    const steps = addClaudePrompt(this.#builder, timestamp, prompt, false);
    append(this.#removed, key, steps);
    return steps;
  }

  /** An attachment has more detail than a `remove` operation, so its step replaces that one's. */
  noteAttachment(prompt: unknown): void {
    const key = keyOf(prompt);
    const steps = this.#removed.get(key)?.pop();
    for (const step of steps ?? []) this.#builder.steps.delete(step);
    if (!steps) this.#attached.set(key, (this.#attached.get(key) ?? 0) + 1);
  }
}
