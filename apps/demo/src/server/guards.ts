import { timingSafeEqual } from "node:crypto";
import type { Notebook } from "@benchwork/notebook-session";
import { zValidator } from "@hono/zod-validator";
import type { Context, MiddlewareHandler, ValidationTargets } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { bodyLimit } from "hono/body-limit";
import * as z from "zod";
import { DemoError } from "../errors.ts";
import { MAX_LABEL_LENGTH } from "../limits.ts";
import type { Session } from "../sessions/session.ts";

export type SessionEnv = { Variables: { session: Session; notebook: Notebook } };

export const language = z.enum(["python", "r"]);
export const line = z
  .string()
  .trim()
  .normalize()
  .regex(/^[^\p{Cc}\p{Cs}]+$/u, "Expected one line of text");
export const label = line.max(MAX_LABEL_LENGTH);

/** The answer to a command. The page hears of its effects through `/events`. */
export async function done(c: Context, work: unknown): Promise<Response> {
  await work;
  return c.json({});
}

/** A foreign `Host` means DNS rebinding, and a foreign `Origin` means another site's page. */
export const loopbackOnly: MiddlewareHandler = async (c, next) => {
  const host = c.req.header("host") ?? new URL(c.req.url).host;
  const origin = c.req.header("origin") ?? `http://${host}`;
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) || origin !== `http://${host}`) {
    throw new DemoError("forbidden", "only this app's own page, on loopback, may call it");
  }
  await next();
};

export function requireToken(token: string): MiddlewareHandler {
  const error = "Open the address that the demo printed; it holds this launch's token.";
  const refusal = { message: { code: "unauthorized", error } };
  const expected = Buffer.from(token);
  return bearerAuth({
    // Hono's own comparison hashes both tokens on other threads, which slows every request.
    verifyToken: (given) =>
      given.length === expected.length && timingSafeEqual(Buffer.from(given), expected),
    noAuthenticationHeader: refusal,
    invalidAuthenticationHeader: refusal,
    invalidToken: refusal,
  });
}

export function limitBody(maxSize: number): MiddlewareHandler {
  const measure = bodyLimit({
    maxSize,
    onError: () => {
      throw new DemoError("too_large", `the limit for this request is ${maxSize / 2 ** 20} MiB`);
    },
  });
  // Node holds a body to its stated length, and reads it faster if it is not first made a stream.
  return (c, next) =>
    Number(c.req.header("content-length")) <= maxSize ? next() : measure(c, next);
}

/** Checks one part of a request. The return type is left to Hono, which infers the client's from it. */
export const checked = <Target extends keyof ValidationTargets, Schema extends z.ZodType>(
  target: Target,
  schema: Schema,
) =>
  zValidator(target, schema, (result) => {
    if (!result.success) throw new DemoError("invalid_request", z.prettifyError(result.error));
  });

/** The handlers of a command that takes JSON. Under `/sessions/:id`, `work` also gets the session. */
export const command = <Schema extends z.ZodType>(
  schema: Schema,
  work: (input: z.output<Schema>, session: Session) => unknown,
) =>
  [
    checked("json", schema),
    (c: Context): Promise<Response> => done(c, work(c.req.valid("json" as never), c.var.session)),
  ] as const;
