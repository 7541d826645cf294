import { once } from "node:events";
import type { Agent, IncomingMessage } from "node:http";
import type WebSocket from "ws";
import * as z from "zod";
import { messageOf, systemCodeOf } from "../../errors.ts";
import { parseJson } from "../../text.ts";

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 8 * 2 ** 20;
/** Shorter than any server or proxy keeps an idle connection. */
const IDLE_MS = 4000;
/** The status that JupyterHub itself has for a stopped server, though clients seldom get to see it. */
export const STOPPED = 424;

export class ServerError extends Error {
  /** Absent if the server did not answer. */
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

export const statusOf = (error: unknown): number | undefined =>
  error instanceof ServerError ? error.status : undefined;

const DENIALS = [401, 403];

/** Asking again would not help, and could get the account locked. */
export const isDenial = (error: unknown): boolean => DENIALS.includes(statusOf(error) ?? 0);

export type Token = () => string | undefined | Promise<string | undefined>;

type Method = "GET" | "POST" | "PUT" | "DELETE";

interface RequestOptions {
  body?: object;
  /** How long the server may be silent. */
  timeoutMs?: number;
  /** The request does not keep the process alive. */
  background?: boolean;
  /** It may be sent twice, and so may use a connection that the server could just have closed. */
  isRepeatable?: boolean;
  signal?: AbortSignal;
}

/** One server's REST and WebSocket API. No redirect is followed, so the token goes nowhere else. */
export class JupyterServer {
  readonly address: string;
  readonly #token: Token;
  #agent: Agent | undefined;

  constructor(address: string, token: Token) {
    this.address = address;
    this.#token = token;
  }

  async request<T>(
    method: Method,
    path: string,
    schema: z.ZodType<T>,
    options: RequestOptions = {},
  ): Promise<T> {
    const response = await this.#accepted(method, `api/${path}`, options);
    const answer = parseJson((await this.#text(response)) || "null", schema);
    if (answer !== undefined) return answer;
    const message = `${this.address} did not answer as a Jupyter server does.`;
    throw new ServerError(message, response.statusCode);
  }

  async *download(path: string, options: RequestOptions): AsyncIterable<Buffer> {
    yield* this.#body(await this.#accepted("GET", `files/${path}`, options));
  }

  /** Gives a socket that is still connecting. */
  async socket(path: string, handshakeTimeout: number): Promise<WebSocket> {
    const [{ default: WebSocket }, token] = await Promise.all([import("ws"), this.#token()]);
    const url = `${this.address.replace(/^http/, "ws")}/api/${path}`;
    return new WebSocket(url, { headers: headersFor(token?.trim()), handshakeTimeout });
  }

  async #accepted(method: Method, path: string, options: RequestOptions): Promise<IncomingMessage> {
    const token = (await this.#token())?.trim();
    const response = await this.#send(method, path, token, options);
    const { statusCode: status = 0, headers } = response;
    if (status < 300) return response;
    const said = parseJson(await this.#text(response), z.object({ message: z.string() }))?.message;
    if (headers["x-jupyterhub-version"]) await this.#explainHub(method, response, token, options);
    const detail = (token ? said?.replaceAll(token, "[token]") : said)?.slice(0, 300) ?? "";
    const denial = token ? "refused the token" : "needs a token";
    const verb = DENIALS.includes(status) ? denial : "answered";
    const reason = status < 400 ? "a redirect, which is not followed" : detail;
    throw new ServerError(
      `${this.address} ${verb} (HTTP ${status}${reason && `: ${reason}`}).`,
      status,
    );
  }

  /** Where no user's server runs, the hub gets the request: it redirects a GET, and refuses the rest. */
  async #explainHub(
    method: Method,
    response: IncomingMessage,
    token: string | undefined,
    { background }: RequestOptions,
  ): Promise<void> {
    const [, hub, server] = /^(.*?)\/user\/(.+)$/.exec(this.address) ?? [];
    if (!server) {
      const example = `${this.address.replace(/\/hub(\/.*)?$/, "")}/user/NAME`;
      throw new ServerError(`${this.address} is JupyterHub itself. Register ${example}.`, STOPPED);
    }
    const { headers, statusCode } =
      method !== "GET" && [403, 405].includes(response.statusCode ?? 0)
        ? (await this.#send("GET", "api/status", token, { background })).resume()
        : response;
    if (statusCode === STOPPED || /^[^?]*\/hub\/user\//.test(headers.location ?? "")) {
      const message = `${this.address} is stopped. Start it at ${hub}/hub/spawn/${server}.`;
      throw new ServerError(message, STOPPED);
    }
  }

  async #send(
    method: Method,
    path: string,
    token: string | undefined,
    options: RequestOptions,
  ): Promise<IncomingMessage> {
    const { body, timeoutMs = TIMEOUT_MS, background, isRepeatable, signal } = options;
    const secure = this.address.startsWith("https:");
    const { request, Agent } = await (secure ? import("node:https") : import("node:http"));
    this.#agent ??= new Agent({ keepAlive: true, timeout: IDLE_MS });
    let isReused = false;
    try {
      const sent = request(`${this.address}/${path}`, {
        method,
        headers: { ...headersFor(token), "content-type": "application/json" },
        agent: isRepeatable ? this.#agent : false,
        timeout: Math.min(timeoutMs, 2 ** 31 - 1),
        signal,
      });
      sent.on("socket", (socket) => {
        isReused = sent.reusedSocket;
        if (background) socket.unref();
      });
      sent.on("timeout", () => sent.destroy(new Error(`no answer within ${timeoutMs} ms`)));
      // Once there is a response, reading it reports any failure.
      sent.on("error", () => {});
      const [response] = await once(sent.end(JSON.stringify(body)), "response");
      return response;
    } catch (error) {
      if (isReused && ["ECONNRESET", "EPIPE"].includes(systemCodeOf(error) ?? ""))
        return this.#send(method, path, token, options);
      throw this.#unreachable(error);
    }
  }

  async *#body(response: IncomingMessage): AsyncIterable<Buffer> {
    try {
      yield* response;
    } catch (error) {
      throw this.#unreachable(error);
    }
  }

  async #text(response: IncomingMessage): Promise<string> {
    const pieces: Buffer[] = [];
    let bytes = 0;
    for await (const piece of this.#body(response)) {
      pieces.push(piece);
      bytes += piece.length;
      if (bytes > MAX_ANSWER_BYTES)
        throw new ServerError(`${this.address} gave an answer of more than 8 MiB.`, 413);
    }
    return Buffer.concat(pieces).toString();
  }

  #unreachable(error: unknown): ServerError {
    const cause = messageOf(error).trim() || systemCodeOf(error);
    return new ServerError(`${this.address} cannot be reached: ${cause}.`);
  }
}

/** A server without tokens still wants a cookie and a header that agree, against forged forms. */
function headersFor(token: string | undefined): Record<string, string> {
  return token ? { authorization: `token ${token}` } : { cookie: "_xsrf=00", "x-xsrftoken": "00" };
}
