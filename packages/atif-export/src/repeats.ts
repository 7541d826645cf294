/** Finds the steps that two trajectories share, as when a resumed session copies its original. */
import type { Step, Trajectory } from "./schema.ts";
import { withSubagents } from "./stats.ts";

/** Copies keep their times, though some agents give them new ids. A number takes little memory. */
function keyOf({ timestamp, source, metrics, tool_calls: calls, message }: Step): number {
  const text = `${timestamp} ${source} ${metrics?.prompt_tokens} ${metrics?.completion_tokens} ${calls?.[0]?.tool_call_id ?? message.length}`;
  // Two multiplicative hashes, for the 53 bits that a number holds.
  let [high, low] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(index), 0x9e3779b1);
    low = Math.imul(low ^ (low >>> 13) ^ text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Separate calls in a batch can be alike and share a whole second, so that proves nothing. */
const provesCopy = ({ metrics, timestamp }: Step): boolean =>
  Boolean(metrics?.prompt_tokens) && /\.0*[1-9]/.test(timestamp ?? "");

export interface Repeats {
  steps: Step[];
  /** The name of a trajectory that had them first. */
  earlier: string;
}

export class RepeatFinder {
  readonly #firstSeenIn = new Map<number, string>();

  /** Remembers the steps under `name`, and returns those that an earlier trajectory had too. */
  find(trajectory: Trajectory, name: string): Repeats | undefined {
    const dated = [...withSubagents(trajectory)]
      .flatMap(({ steps }) => steps)
      .filter((step) => step.timestamp && !step.is_copied_context)
      .map((step) => ({ step, key: keyOf(step) }));
    const repeated = dated.filter(({ key }) => this.#firstSeenIn.has(key));
    for (const { key } of dated) if (!this.#firstSeenIn.has(key)) this.#firstSeenIn.set(key, name);
    const proof = repeated.findLast(({ step }) => provesCopy(step));
    const earlier = proof && this.#firstSeenIn.get(proof.key);
    return earlier === undefined ? undefined : { steps: repeated.map(({ step }) => step), earlier };
  }
}
