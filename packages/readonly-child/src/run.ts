import { callQuietly, waitAtMost, withDeadline } from "./abort.ts";
import { DEFAULT_MODEL_VISIBLE_CAP } from "./cap.ts";
import { findCitations } from "./citations.ts";
import { codeOf, messageOf, parseOptions, ReadOnlyChildError } from "./errors.ts";
import { noProgress, type Progress } from "./events.ts";
import { extractFinalAssistantText, lastAssistantMessage, type MessageLike } from "./final-text.ts";
import { type ChildHandoff, failureHandoff, successHandoff } from "./handoff.ts";
import { redact } from "./model/failure.ts";
import {
  type CreateReadOnlySessionOptions,
  capSchema,
  type RunOptions,
  type RunReadOnlyChildOpts,
  runOptionsSchema,
} from "./options.ts";
import { repairPrompt, valuePrompt } from "./prompts.ts";
import { saveScratch } from "./scratch/write.ts";
import { createReadOnlySession, Session, timedOut } from "./session.ts";
import { type ValueChecker, type ValueOf, type ValueSchema, valueChecker } from "./value.ts";

/** What a session of your own must offer. `createReadOnlySession` gives one. */
export interface SessionLike {
  readonly messages: readonly (MessageLike & { stopReason?: string; errorMessage?: string })[];
  prompt(task: string): unknown;
  abort(): unknown;
  dispose(): unknown;
}

export interface RunReadOnlyChildDeps {
  createSession?(options: CreateReadOnlySessionOptions): Promise<{ session: SessionLike }>;
}

/** How long clean-up may hold back the result. An aborted run must end within 100 ms in all. */
const DISPOSE_MS = 1000;
const DISPOSE_AFTER_ABORT_MS = 25;

async function promptSession(session: SessionLike, task: string): Promise<string> {
  await session.prompt(task);
  // This package's session rejects on failure; others, such as pi's, note it on the message.
  const { stopReason, errorMessage } = lastAssistantMessage(session.messages) ?? {};
  if (stopReason === "length")
    throw new ReadOnlyChildError("output-limit", "The reply was cut off at the model's limit.");
  if (stopReason === "error" || stopReason === "aborted") {
    throw new ReadOnlyChildError(
      "provider",
      errorMessage ?? `The model stopped with "${stopReason}".`,
    );
  }
  return extractFinalAssistantText(session.messages);
}

async function withValue(
  first: string,
  { check }: ValueChecker,
  repair: (prompt: string) => Promise<string>,
): Promise<{ text: string; value: unknown }> {
  const verdict = await check(first);
  if ("value" in verdict) return { text: first, ...verdict };
  const text = await repair(repairPrompt(verdict.problem));
  const second = await check(text);
  if ("value" in second) return { text, ...second };
  throw new ReadOnlyChildError(
    "invalid-value",
    `The answer does not fit the schema: ${second.problem}`,
  );
}

/** One call of `runReadOnlyChild`: what the result needs to know, wherever the run stops. */
class Run {
  #cap = DEFAULT_MODEL_VISIBLE_CAP;
  #options: RunOptions | undefined;
  #session: SessionLike | undefined;
  #signal: AbortSignal | undefined;
  #hadStarted = false;

  get #progress(): Progress {
    return this.#session instanceof Session ? this.#session.progress : noProgress();
  }

  async execute(opts: RunReadOnlyChildOpts, deps: RunReadOnlyChildDeps): Promise<ChildHandoff> {
    // Read first, so that a complaint about another option obeys it.
    this.#cap = capSchema.safeParse(opts?.modelVisibleCap).data ?? this.#cap;
    const options = parseOptions(runOptionsSchema, opts);
    this.#options = options;
    const {
      task,
      schema,
      runId,
      step,
      modelVisibleCap,
      signal: callerSignal,
      ...sessionOptions
    } = opts;
    return withDeadline(
      callerSignal,
      options.timeoutMs,
      () => timedOut(options.timeoutMs),
      async (signal) => {
        this.#signal = signal;
        const checker = schema && (await valueChecker(schema));
        const { session } = await (deps.createSession ?? createReadOnlySession)({
          ...sessionOptions,
          tools: options.tools,
        });
        this.#session = session;
        if (signal.aborted) {
          // The result has gone out already, so nothing else will dispose of this session.
          await this.dispose();
          signal.throwIfAborted();
        }
        this.#hadStarted = true;
        const ask = async (prompt: string): Promise<string> => {
          const answer = await promptSession(session, prompt);
          signal.throwIfAborted();
          if (answer.trim() === "")
            throw new ReadOnlyChildError("empty-output", "The model's answer was blank.");
          return answer;
        };
        const isOurs = session instanceof Session;
        const repair = isOurs ? (prompt: string) => session.followUp(prompt) : ask;
        const answer = checker
          ? await withValue(await ask(valuePrompt(task, checker.jsonSchema)), checker, repair)
          : { text: await ask(task) };
        const citations = isOurs ? session.citationsIn(answer.text) : findCitations(answer.text);
        const saved = await saveScratch(answer.text, options, { flush: true }).then(
          ({ path, sha256 }) => ({ scratchPath: path, sha256 }),
          // The answer has been paid for, and is of use without its file.
          (error) => ({
            scratchPath: null,
            unsaved: { reason: messageOf(error), answer: answer.text },
          }),
        );
        return successHandoff({ ...answer, citations }, saved, this.#cap, this.#progress);
      },
    );
  }

  async fail(error: unknown): Promise<ChildHandoff> {
    const options = this.#options;
    if (this.#signal?.aborted) callQuietly(() => this.#session?.abort());
    const code = options?.signal?.aborted ? "aborted" : codeOf(error);
    const keys = [
      process.env.ANTHROPIC_API_KEY,
      process.env.OPENAI_API_KEY,
      Object(options?.model).apiKey,
    ];
    const message = redact(messageOf(error), keys);

    const progress = this.#progress;
    const canSave = options && progress.latestText.trim() !== "";
    // Not flushed, because an aborted run must not wait for the disk.
    const partial = canSave
      ? await saveScratch(
          progress.latestText,
          { ...options, step: `${options.step}.partial` },
          { flush: false },
        ).catch(() => undefined)
      : undefined;
    return failureHandoff(
      { code, message, hadStarted: this.#hadStarted, partialPath: partial?.path },
      this.#cap,
      progress,
    );
  }

  async dispose(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    if (!session) return;
    const disposed = (async () => session.dispose())();
    await waitAtMost(disposed, DISPOSE_AFTER_ABORT_MS);
    if (!this.#signal?.aborted) await waitAtMost(disposed, DISPOSE_MS, this.#options?.signal);
  }
}

/** Runs a child that can only read `cwd`. Never throws or rejects: a failure is a hand-off too. */
export async function runReadOnlyChild<Schema extends ValueSchema = ValueSchema>(
  opts: RunReadOnlyChildOpts & { schema?: Schema },
  deps?: RunReadOnlyChildDeps,
): Promise<ChildHandoff<ValueOf<Schema>>> {
  const run = new Run();
  const handoff = await run.execute(opts, deps ?? {}).catch((error: unknown) => run.fail(error));
  await run.dispose();
  return handoff as ChildHandoff<ValueOf<Schema>>;
}
