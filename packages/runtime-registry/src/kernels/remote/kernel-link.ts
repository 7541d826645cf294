import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { after } from "../../callbacks.ts";
import {
  isDenial,
  type JupyterServer,
  STOPPED,
  statusOf,
} from "../../discovery/remote/jupyter-server.ts";
import { messageOf } from "../../errors.ts";
import type { OutputArea } from "../output-area.ts";
import { Channel, type KernelMessage } from "./channel.ts";
import { Execution } from "./execution.ts";

const RETRY_MS = 250;
/** How long a kernel may be silent before the server is asked about it. */
const SILENCE_MS = 3000;
/** A server fails to delete a kernel while it is restarting it. */
const RESTART_MS = 1000;
const ANSWER_MS = 10_000;
const CLEAN_UP = { everyMs: 5000, attempts: 120 };

export const kernelModelSchema = z.object({
  id: z.string(),
  execution_state: z.string().catch(""),
});

/**
 * The link to one kernel on a server. Messages can be lost on it, so it sends markers: silent,
 * empty requests. A kernel works in order, so a marker's answer proves that all before it is over.
 */
export class KernelLink {
  /** Why the kernel is no longer used, as the end of a sentence that starts "The kernel". */
  ending: string | undefined;
  /** Resolves after `end`, with whether the server confirmed that the kernel is gone. */
  readonly ended: Promise<boolean>;
  readonly #server: JupyterServer;
  readonly #path: string;
  readonly #channel: Channel;
  readonly #executions = new Map<string | undefined, Execution>();
  #markers: Execution[] = [];
  /** The kernel's last execution count. A lower one shows that it was restarted. */
  #count = 0;
  #lastTry = -Infinity;
  #wake = (): void => {};
  #resolveEnded = (_gone: Promise<boolean>): void => {};

  constructor(server: JupyterServer, kernelId: string) {
    this.#server = server;
    this.#path = `kernels/${encodeURIComponent(kernelId)}`;
    const receive = (message: KernelMessage): void => this.#receive(message);
    this.#channel = new Channel(server, this.#path, receive, () => this.#wake());
    this.ended = new Promise((resolve) => {
      this.#resolveEnded = resolve;
    });
  }

  get isOpen(): boolean {
    return this.#channel.isOpen;
  }

  /** Keeps trying for `withinMs`, unless the token is refused, and gives the reason if the socket is still not open. */
  async connect(withinMs: number): Promise<string | undefined> {
    const deadline = performance.now() + withinMs;
    let failure: string | undefined;
    do {
      // Also paces a proxy that accepts each socket and then drops it.
      await sleep(Math.max(0, this.#lastTry + RETRY_MS - performance.now()));
      this.#lastTry = performance.now();
      try {
        await this.#channel.open(Math.max(RETRY_MS, Math.ceil(deadline - performance.now())));
        return undefined;
      } catch (error) {
        failure = messageOf(error);
        // The socket's own error has nothing but a status, so the server is asked for the cause.
        if (!failure.startsWith("Unexpected server response")) continue;
        const cause = await this.#state().catch((thrown) => thrown);
        if (cause instanceof Error) failure = cause.message.replace(/\.$/, "");
        if (isDenial(cause) || / 40[13]$/.test(messageOf(error))) break;
      }
    } while (!this.ending && performance.now() < deadline);
    return failure;
  }

  /** Sends the code once, whatever happens afterwards. */
  send(code: string, outputs: OutputArea): Execution {
    this.#executions.clear();
    return this.#track(new Execution(this.#channel.execute(code, false), outputs));
  }

  /** Runs code of our own between cells, and gives the text that it displays, if it does. */
  async ask(code: string): Promise<string | undefined> {
    const deadline = performance.now() + ANSWER_MS;
    const givesUp = (): boolean => performance.now() > deadline;
    for (;;) {
      const question = this.#track(new Execution(this.#channel.execute(code, true)));
      const isOver = await this.settle(question, { givesUp });
      if (!isOver || !question.wasSkipped) return question.answer;
    }
  }

  /**
   * Waits until the cell is over, or without one, until the kernel is idle. False if the link
   * dropped or ended first, or the caller gave up. `unsure` says that messages may have been lost.
   */
  async settle(
    cell?: Execution,
    { unsure = !cell, onEvent = (): void => {}, givesUp = (): boolean => false } = {},
  ): Promise<boolean> {
    this.#markers = [];
    if (unsure) this.#mark();
    while (!this.ending) {
      if (cell?.done) return true;
      if (this.#markers.some(({ done, reply }) => done && reply?.status === "ok")) return true;
      if (!this.isOpen || givesUp()) break;
      onEvent();
      const isHalfDone = [cell, ...this.#markers].some((each) => each?.idle || each?.reply);
      if (await this.#event(isHalfDone ? RETRY_MS : SILENCE_MS)) continue;
      if (isHalfDone) this.#mark();
      const markers = this.#markers;
      this.askServer().then((state) => {
        if (state && state !== "busy" && markers === this.#markers) this.#mark();
      });
    }
    return false;
  }

  /** Says whether the server passed it on. */
  interrupt(): Promise<boolean> {
    const path = `${this.#path}/interrupt`;
    return this.#server.request("POST", path, z.unknown(), { body: {} }).then(
      () => true,
      () => false,
    );
  }

  drop(): void {
    this.#channel.drop();
  }

  end(reason: string, deleteAfterMs = 0): void {
    if (this.ending) return;
    this.ending = reason;
    this.#channel.close();
    this.#resolveEnded(sleep(deleteAfterMs).then(() => this.#delete(CLEAN_UP.attempts)));
    this.#wake();
  }

  async #delete(attemptsLeft: number): Promise<boolean> {
    const background = attemptsLeft < CLEAN_UP.attempts;
    try {
      await this.#server.request("DELETE", this.#path, z.unknown(), { background });
    } catch (error) {
      if ([404, STOPPED].includes(statusOf(error) ?? 0)) return true;
      if (!background)
        process.emitWarning(`A remote kernel may still run (${this.#path}): ${messageOf(error)}`);
      if (attemptsLeft > 1 && !isDenial(error))
        setTimeout(() => this.#delete(attemptsLeft - 1), CLEAN_UP.everyMs).unref();
      return false;
    }
    return true;
  }

  /** What the server says that the kernel is doing, if it answers. */
  askServer(): Promise<string | undefined> {
    return this.#state(true).catch(() => undefined);
  }

  /** A server does not close the socket of a kernel that was culled or deleted. */
  async #state(background = false): Promise<string> {
    try {
      const model = await this.#server.request("GET", this.#path, kernelModelSchema, {
        background,
      });
      if (model.execution_state === "dead") this.end("died");
      return model.execution_state;
    } catch (error) {
      if (statusOf(error) === 404) this.end("is gone: the server was restarted, or shut it down");
      throw error;
    }
  }

  #mark(): void {
    this.#markers.push(this.#track(new Execution(this.#channel.execute("", true))));
  }

  #track(execution: Execution): Execution {
    this.#executions.set(execution.id, execution);
    return execution;
  }

  #receive(message: KernelMessage): void {
    const { type, requestId, content } = message;
    if (type === "shutdown_reply")
      this.end(`was ${content.restart ? "restarted" : "shut down"} on the server`, RESTART_MS);
    else if (type === "status" && ["restarting", "dead"].includes(String(content.execution_state)))
      this.end("died", RESTART_MS);
    const execution = this.#executions.get(requestId);
    // A restarted kernel keeps its id. IRkernel announces nothing, and others only to those connected.
    if (typeof content.execution_count === "number") {
      const isMarker = execution?.isSilent;
      const isOthers = !execution && type === "execute_input";
      if ((isMarker || isOthers) && content.execution_count < this.#count)
        this.end("was restarted on the server");
      if (execution && type === "execute_reply") this.#count = content.execution_count;
    }
    // What background threads print between cells belongs to no cell.
    if (!execution || execution.done) return;
    execution.receive(message);
    this.#wake();
  }

  /** False if nothing happened within the time. */
  #event(withinMs: number): Promise<boolean> {
    if (this.ending) return Promise.resolve(true);
    return new Promise((resolve) => {
      const cancel = after(withinMs, () => resolve(false));
      this.#wake = () => {
        cancel();
        resolve(true);
      };
    });
  }
}
