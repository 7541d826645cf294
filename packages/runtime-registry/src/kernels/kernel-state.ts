// Moves a driver's saved variables into a chunk store and back. An unconfined Python driver uses
// the store's folder itself. Any other saves into its scratch folder, and loads from its inbox.
import { copyFile, link, mkdir, readdir, rm, unlink } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { abortError, RuntimeRegistryError } from "../errors.ts";
import { type Chunks, hashSchema, tooLarge } from "../machine/chunks.ts";
import { temporaryFolders } from "../machine/sandbox.ts";
import type { Kernel, KernelLaunch } from "./contract.ts";
import { inboxOf } from "./driver-program.ts";

const skippedSchema = z.array(z.object({ name: z.string(), reason: z.string() }));
export type Skipped = z.infer<typeof skippedSchema>;

export const kernelStateSchema = z.object({
  parts: z.array(z.array(hashSchema)),
  names: z.array(z.string()),
  skipped: skippedSchema,
  bytes: z.number(),
  executionCount: z.int(),
});
export type KernelState = z.infer<typeof kernelStateSchema>;

export interface SnapshotKernel extends Kernel {
  saveState(chunks: Chunks, maxBytes: number, signal: AbortSignal): Promise<KernelState>;
  /**
   * For a kernel that has run no cell. Gives what did not load. Python reads arrays unchecked,
   * so the caller must verify the chunks before it uses the kernel.
   */
  loadState(state: KernelState, chunks: Chunks, signal: AbortSignal): Promise<Skipped>;
  /** Ends the kernel without letting it clean up. */
  discard(): Promise<void>;
}

export function withSnapshots(kernel: Kernel): SnapshotKernel {
  if ("saveState" in kernel) return kernel as SnapshotKernel;
  throw new RuntimeRegistryError(
    "SNAPSHOT_UNSUPPORTED",
    "This kind of kernel cannot save or load its variables.",
  );
}

const PIECE_NAME = /^([0-9a-f]{64}|part-\d+)$/;
const savedSchema = z.object({
  parts: z.array(z.array(z.string().regex(PIECE_NAME))),
  names: z.array(z.string()),
  skipped: skippedSchema,
});
const refusalSchema = z.object({ code: z.string(), detail: z.string() });

export interface Exchange extends Pick<KernelLaunch, "language" | "sandbox"> {
  scratch: string;
  signal: AbortSignal;
  /** Sends a request, and gives the driver's report. */
  ask(verb: "save" | "load" | "variables", request: string): Promise<unknown>;
}

/** The driver's report, unless it is a refusal. */
async function ask(exchange: Exchange, verb: "save" | "load", request: string): Promise<unknown> {
  const report = await exchange.ask(verb, request);
  const { code, detail } = refusalSchema.safeParse(report).data ?? {};
  if (detail === undefined) return report;
  if (code === "ABORTED") throw abortError();
  if (code === "SNAPSHOT_TOO_LARGE") throw tooLarge(`the variables take at least ${detail} bytes`);
  throw code === "SNAPSHOT_INCOMPATIBLE"
    ? new RuntimeRegistryError(code, `The snapshot needs other packages: ${detail}.`)
    : new RuntimeRegistryError("SNAPSHOT_FAILED", detail);
}

async function clearPieces(scratch: string): Promise<void> {
  const pieces = (await readdir(scratch).catch(() => [])).filter((name) => PIECE_NAME.test(name));
  await Promise.all(pieces.map((name) => rm(join(scratch, name), { force: true })));
}

/** Like `Promise.all`, but nothing is still being written when a failure is passed on. */
export async function allFinished<T>(work: Promise<T>[]): Promise<T[]> {
  return (await Promise.allSettled(work)).map((each) => {
    if (each.status === "rejected") throw each.reason;
    return each.value;
  });
}

export async function saveState(
  exchange: Exchange,
  chunks: Chunks,
  maxBytes: number,
): Promise<Omit<KernelState, "executionCount">> {
  const { language, sandbox } = exchange;
  const direct = language === "python" && !sandbox;
  const temporary = sandbox ? temporaryFolders(sandbox) : [];
  const folder = direct ? chunks.draft() : exchange.scratch;
  const limit = Math.min(maxBytes, Number.MAX_SAFE_INTEGER);
  const request =
    language === "r"
      ? [folder, limit, ...temporary].join("\n")
      : JSON.stringify({ folder, known: [...chunks.names], max_bytes: limit, temporary });
  await mkdir(folder, { recursive: true });
  try {
    const saved = savedSchema.parse(await ask(exchange, "save", request));
    const stored = new Map<string, string[]>();
    const fresh = [...new Set(saved.parts.flat())].filter((name) => !chunks.names.has(name));
    const few = pLimit(4);
    async function store(name: string): Promise<void> {
      const piece = join(folder, name);
      if (direct) return chunks.adopt(piece, name);
      // A copy, since a cell could hold the piece open. Its room is freed for the next one.
      stored.set(name, await chunks.addFile(piece, exchange.signal));
      await unlink(piece);
    }
    await allFinished(fresh.map((name) => few(store, name)));
    const parts = saved.parts.map((part) => part.flatMap((name) => stored.get(name) ?? name));
    const sizes = await Promise.all(parts.flat().map((hash) => chunks.sizeOf(hash)));
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    return { ...saved, parts, bytes };
  } finally {
    await (direct ? rm(folder, { recursive: true, force: true }) : clearPieces(folder));
  }
}

export async function loadState(
  exchange: Exchange,
  { parts }: KernelState,
  chunks: Chunks,
): Promise<Skipped> {
  const inbox = inboxOf(exchange.scratch);
  const few = pLimit(4);
  async function requestOfR(): Promise<string> {
    const paths = parts.map(async (hashes, index) => {
      const path = join(inbox, `part-${index}`);
      await few(() => chunks.extract(hashes, path, exchange));
      return path;
    });
    return (await allFinished(paths)).join("\n");
  }
  async function pieceOf(hash: string): Promise<[string, [string, number, string]]> {
    const [stored, size] = [chunks.pathOf(hash), await chunks.sizeOf(hash)];
    const path = exchange.sandbox ? join(inbox, hash) : stored;
    // A link costs nothing, but cannot reach another disk.
    if (exchange.sandbox) await link(stored, path).catch(() => copyFile(stored, path));
    return [hash, [path, size, hash]];
  }
  async function requestOfPython(): Promise<string> {
    const pieces = new Map(await allFinished([...new Set(parts.flat())].map(pieceOf)));
    return JSON.stringify({ parts: parts.map((part) => part.map((hash) => pieces.get(hash))) });
  }
  try {
    const request = await (exchange.language === "r" ? requestOfR() : requestOfPython());
    return savedSchema.pick({ skipped: true }).parse(await ask(exchange, "load", request)).skipped;
  } finally {
    await clearPieces(inbox);
  }
}
