import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type WebSocket from "ws";
import * as z from "zod";
import type { JupyterServer } from "../../discovery/remote/jupyter-server.ts";
import { parseJson } from "../../text.ts";

const PING_INTERVAL_MS = 10_000;

const messageSchema = z
  .object({
    header: z.object({ msg_type: z.string() }),
    parent_header: z.object({ msg_id: z.string().optional() }).catch({}),
    content: z.record(z.string(), z.unknown()),
  })
  .transform((raw) => ({
    type: raw.header.msg_type,
    requestId: raw.parent_header.msg_id,
    content: raw.content,
  }));
export type KernelMessage = z.infer<typeof messageSchema>;

/** A kernel's WebSocket, in the JSON form that every server speaks. It can be opened again. */
export class Channel {
  /** The server replays what it buffered only to a socket with the same session. */
  readonly #session = randomUUID();
  readonly #server: JupyterServer;
  readonly #kernelPath: string;
  readonly #onMessage: (message: KernelMessage) => void;
  readonly #onDrop: () => void;
  #socket: WebSocket | undefined;
  #closed = false;

  constructor(
    server: JupyterServer,
    kernelPath: string,
    onMessage: (message: KernelMessage) => void,
    onDrop: () => void,
  ) {
    this.#server = server;
    this.#kernelPath = kernelPath;
    this.#onMessage = onMessage;
    this.#onDrop = onDrop;
  }

  get isOpen(): boolean {
    return this.#socket !== undefined && this.#socket.readyState === this.#socket.OPEN;
  }

  async open(timeoutMs: number): Promise<void> {
    const path = `${this.#kernelPath}/channels?session_id=${this.#session}`;
    const socket = await this.#server.socket(path, Math.min(timeoutMs, 2 ** 31 - 1));
    this.#socket?.terminate();
    this.#socket = socket;
    // Every error is followed by "close".
    socket.on("error", () => {}).on("close", this.#onDrop);
    socket.on("upgrade", (response) =>
      socket.once("open", () => {
        // Counted in bytes, since a pong can be stuck behind a large figure.
        let heard = -1;
        const pinging = setInterval(() => {
          if (response.socket.bytesRead === heard) return socket.terminate();
          heard = response.socket.bytesRead;
          socket.ping();
        }, PING_INTERVAL_MS);
        socket.on("close", () => clearInterval(pinging));
      }),
    );
    let acknowledging: NodeJS.Immediate | undefined;
    socket.on("message", (data, isBinary) => {
      // The server holds back its next message until TCP acknowledges this one, which takes 40 ms
      // unless there is something to send. A pong needs no answer.
      clearImmediate(acknowledging);
      acknowledging = setImmediate(() => socket.pong());
      // Binary frames carry widgets' buffers, which are no output.
      if (isBinary) return;
      const message = parseJson(data.toString(), messageSchema);
      // After an unreadable message the link is dropped, so that the cell says it may lack output.
      if (message) this.#onMessage(message);
      else socket.terminate();
    });
    const opened = once(socket, "open");
    if (this.#closed) socket.terminate();
    await opened;
  }

  /** Gives the request's id. */
  execute(code: string, silent: boolean): string {
    const header = {
      msg_id: randomUUID(),
      msg_type: "execute_request",
      session: this.#session,
      username: "",
      date: new Date().toISOString(),
      version: "5.3",
    };
    const content = {
      code,
      silent,
      store_history: !silent,
      user_expressions: {},
      allow_stdin: false,
      stop_on_error: false,
    };
    const message = { channel: "shell", header, parent_header: {}, metadata: {}, content };
    if (this.isOpen) this.#socket?.send(JSON.stringify(message));
    return header.msg_id;
  }

  /** Ends a connection that has stopped carrying messages. */
  drop(): void {
    this.#socket?.terminate();
  }

  close(): void {
    this.#closed = true;
    this.#socket?.terminate();
  }
}
