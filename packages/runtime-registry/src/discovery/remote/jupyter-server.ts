import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import type WebSocket from "ws";
import * as z from "zod";
import { messageOf, systemCodeOf } from "../../errors.ts";
import { parseJson } from "../../text.ts";

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 8 * 2 ** 20;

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

export type Token = () => string | undefined | Promise<string | undefined>;

interface RequestOptions {
  body?: object;
  timeoutMs?: number;
  /** The request does not keep the process alive. */
  background?: boolean;
}

/** One server's REST and WebSocket API. No redirect is followed, so the token goes nowhere else. */
export class JupyterServer {
  readonly address: string;
  readonly #token: Token;

  constructor(address: string, token: Token) {
    this.address = address;
    this.#token = token;
  }

  async request<T>(
    method: "GET" | "POST" | "DELETE",
    path: string,
    schema: z.ZodType<T>,
    options: RequestOptions = {},
  ): Promise<T> {
    const token = (await this.#token())?.trim();
    const { status, text } = await this.#exchange(method, path, token, options);
    if (status >= 300) {
      const said = parseJson(text, z.object({ message: z.string() }))?.message ?? "";
      const detail = (token ? said.replaceAll(token, "[token]") : said).slice(0, 300);
      const denial = token ? "refused the token" : "needs a token";
      const verb = status === 401 || status === 403 ? denial : "answered";
      const reason = status < 400 ? "a redirect, which is not followed" : detail;
      throw new ServerError(
        `${this.address} ${verb} (HTTP ${status}${reason && `: ${reason}`}).`,
        status,
      );
    }
    const answer = parseJson(text || "null", schema);
    if (answer !== undefined) return answer;
    throw new ServerError(`${this.address} did not answer as a Jupyter server does.`, status);
  }

  /** Gives a socket that is still connecting. */
  async socket(path: string, handshakeTimeout: number): Promise<WebSocket> {
    const [{ default: WebSocket }, token] = await Promise.all([import("ws"), this.#token()]);
    const url = `${this.address.replace(/^http/, "ws")}/api/${path}`;
    return new WebSocket(url, { headers: headersFor(token?.trim()), handshakeTimeout });
  }

  async #exchange(
    method: string,
    path: string,
    token: string | undefined,
    { body, timeoutMs = TIMEOUT_MS, background }: RequestOptions,
  ): Promise<{ status: number; text: string }> {
    const secure = this.address.startsWith("https:");
    const { request } = await (secure ? import("node:https") : import("node:http"));
    const signal = AbortSignal.timeout(Math.min(timeoutMs, 2 ** 31 - 1));
    try {
      // A kept-alive socket that the server has just closed would fail a request that is not safe to repeat.
      const sent = request(`${this.address}/api/${path}`, {
        method,
        headers: { ...headersFor(token), "content-type": "application/json" },
        agent: false,
        signal,
      });
      if (background) sent.on("socket", (socket) => socket.unref());
      // Once there is a response, reading it reports any failure.
      sent.on("error", () => {});
      const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [
        IncomingMessage,
      ];
      let text = "";
      for await (const piece of response.setEncoding("utf8")) {
        text += piece;
        if (text.length > MAX_ANSWER_BYTES) throw new Error("its answer is larger than 8 MiB");
      }
      return { status: response.statusCode ?? 0, text };
    } catch (error) {
      const cause = messageOf(error).trim() || systemCodeOf(error);
      const reason = signal.aborted ? `no answer within ${timeoutMs} ms` : cause;
      throw new ServerError(`${this.address} cannot be reached: ${reason}.`);
    }
  }
}

/** A server without tokens still wants a cookie and a header that agree, against forged forms. */
function headersFor(token: string | undefined): Record<string, string> {
  return token ? { authorization: `token ${token}` } : { cookie: "_xsrf=00", "x-xsrftoken": "00" };
}
