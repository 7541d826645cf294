import { setImmediate } from "node:timers/promises";
import { ReadOnlyChildError } from "../errors.ts";
import { keysIn, redact } from "./failure.ts";

/** A streamed token takes about 250 bytes, so this is room for 65,000 of them. */
const MIN_REPLY_BYTES = 16 * 2 ** 20;
const BYTES_PER_STREAMED_TOKEN = 512;

export const maxReplyBytes = (maxOutputTokens = 0): number =>
  Math.max(MIN_REPLY_BYTES, maxOutputTokens * BYTES_PER_STREAMED_TOKEN);

export const replyTooLarge = (bytes: number): ReadOnlyChildError =>
  new ReadOnlyChildError("reply-too-large", `The server sent over ${bytes} bytes in one reply.`);

/** Follows no redirect, which would take the key and the prompt to a host that nobody chose. */
export function boundedFetch(base: typeof fetch | undefined, maxBytes: number): typeof fetch {
  return async (input, init) => {
    const response = await (base ?? fetch)(input, { ...init, redirect: "manual" });
    let bytes = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      async transform(chunk, controller) {
        bytes += chunk.length;
        if (bytes > maxBytes) throw replyTooLarge(maxBytes);
        controller.enqueue(chunk);
        // A server that never pauses would otherwise keep the deadline's timer from firing.
        await setImmediate();
      },
    });
    if (!response.body) return response;
    const bounded = new Response(response.body.pipeThrough(counter), response);
    if (response.ok) return bounded;
    // Servers quote the key that they refuse, and errors end up in logs and transcripts.
    return new Response(redact(await bounded.text(), keysIn(init?.headers)), response);
  };
}
