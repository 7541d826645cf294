import * as z from "zod";
import { type OutputMessage, outputMessageSchema } from "../messages.ts";
import type { OutputArea } from "../output-area.ts";
import type { KernelMessage } from "./channel.ts";

const RATE_LIMIT_NOTICE = /^IOPub (message|data) rate exceeded\./;

const replySchema = z.looseObject({
  status: z.string().catch("error"),
  execution_count: z.number().optional().catch(undefined),
  payload: z.array(z.record(z.string(), z.unknown())).catch([]),
});

/** What has been heard of one request. Its reply and its output travel apart, in any order. */
export class Execution {
  readonly id: string;
  readonly #outputs: OutputArea | undefined;
  /** The kernel has begun the code. An interrupt before that would be ignored. */
  begun = false;
  /** The last of its output has been sent. */
  idle = false;
  reply: z.infer<typeof replySchema> | undefined;
  /** The server left output out, because of its own rate limit. */
  throttled = false;
  /** The text that a silent request displayed. */
  answer: string | undefined;
  messages = 0;
  #showedError = false;
  /** R's final value looks like any display. Past the limits, the latest is held in case. */
  #held: Extract<OutputMessage, { metadata: unknown }> | undefined;

  constructor(id: string, outputs?: OutputArea) {
    this.id = id;
    this.#outputs = outputs;
  }

  get done(): boolean {
    return this.idle && this.reply !== undefined;
  }

  /** A kernel drops the requests that were waiting behind one that failed. */
  get wasSkipped(): boolean {
    return !this.begun && ["abort", "aborted"].includes(this.reply?.status ?? "");
  }

  get isSilent(): boolean {
    return this.#outputs === undefined;
  }

  receive({ type, content }: KernelMessage): void {
    this.messages++;
    if (type === "status") this.idle ||= content.execution_state === "idle";
    else if (type === "execute_input") this.begun = true;
    else if (type === "execute_reply") this.reply = replySchema.parse(content);
    else {
      this.begun = true;
      this.#showedError ||= type === "error";
      this.throttled ||= content.name === "stderr" && RATE_LIMIT_NOTICE.test(String(content.text));
      this.#show({ ...content, type });
    }
  }

  /** Adds what only the reply holds: help pages, and an error whose output did not arrive. */
  finish(): void {
    this.#release(this.reply?.status === "ok");
    for (const { source, data } of this.reply?.payload ?? [])
      if (source === "page") this.#show({ type: "page", data });
    if (this.reply?.status === "error" && !this.#showedError)
      this.#show({ traceback: [], ...this.reply, type: "error" });
  }

  #show(candidate: object): void {
    const message = outputMessageSchema.safeParse(candidate).data;
    if (!message) return;
    if (this.isSilent && message.type === "display_data")
      this.answer = String(message.data["text/plain"]);
    this.#release(false);
    if (message.type === "display_data" && this.#outputs?.isCutting) this.#held = message;
    else this.#outputs?.receive(message);
  }

  #release(final: boolean): void {
    if (this.#held) this.#outputs?.receive({ ...this.#held, final });
    this.#held = undefined;
  }
}
