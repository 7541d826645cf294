import type { ChildProcess, IOType } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { exceedsCap } from "../machine/memory-cap.ts";
import {
  type Exit,
  exitOf,
  sendToGroup,
  signalGroup,
  spawnGroup,
  tieToHost,
  withSignalNamed,
} from "../machine/process-group.ts";
import { descendantsOf, signalDescendants } from "../machine/process-tree.ts";
import { temporaryFolders } from "../machine/sandbox.ts";
import { cellEffectsSchema } from "../shapes/inspection.ts";
import type { KernelLaunch } from "./contract.ts";
import { DelimitedReader } from "./delimited-reader.ts";
import { driverProgram, INFO_DESCRIPTOR, inboxOf } from "./driver-program.ts";
import type { KernelLimits } from "./limits.ts";
import { outputMessageSchema } from "./messages.ts";

const messageSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("idle"),
    failed: z.boolean(),
    effects: cellEffectsSchema.optional().catch(undefined),
  }),
  // `sync` only orders stdout against stderr. `oversize` stands for a reply too long to hold.
  z.object({ type: z.enum(["started", "sync", "oversize"]) }),
  z.object({ type: z.literal("capture"), widget: z.string().nullable() }),
  z.object({ type: z.literal("report"), report: z.unknown() }),
  ...outputMessageSchema.options,
]);
export type DriverMessage = z.infer<typeof messageSchema>;

const MEMORY_POLL_MS = 100;

/** The pipes to one driver script, as a single ordered series of messages. */
export class DriverProcess {
  /** Resolves after the last message. */
  readonly exited: Promise<Exit>;
  /** A folder that the driver and the host can both write to. */
  readonly scratch: string;
  /** The driver was killed for passing its memory cap. */
  outOfMemory = false;
  /** The process group inside the sandbox. */
  #inner: { pid: number } | undefined;
  /** Its process in the sandbox, once that is set up and shows its own folders, not the host's. */
  #interpreter: number | undefined;
  readonly #launch: KernelLaunch;
  readonly #child: ChildProcess;
  readonly #requests: Writable;

  constructor(
    launch: KernelLaunch,
    limits: KernelLimits,
    onMessage: (message: DriverMessage) => void,
  ) {
    const { language, cwd, sandbox, memoryMiB } = launch;
    this.#launch = launch;
    const python = language === "python";
    const token = randomBytes(16).toString("hex");
    const maxText = Math.floor(Math.min(limits.maxTextBytes, 2 ** 26));
    // Made here, because a killed driver could not remove it.
    const scratch = mkdtempSync(join(tmpdir(), "runtime-registry-"));
    this.scratch = scratch;
    mkdirSync(inboxOf(scratch));
    const { command, args, env } = driverProgram(launch, [token, String(maxText)], scratch);
    const stdio: IOType[] = python
      ? ["ignore", "pipe", "pipe", "pipe", "pipe"]
      : ["pipe", "pipe", "pipe", "ignore", "ignore"];
    if (sandbox) stdio[INFO_DESCRIPTOR] = "pipe";
    this.#child = spawnGroup(command, args, { cwd, env, stdio });
    const exit = exitOf(this.#child).then((ended) => (sandbox ? withSignalNamed(ended) : ended));
    tieToHost(this.#child);
    if (memoryMiB) {
      const timer = setInterval(() => this.#enforceCap(), MEMORY_POLL_MS).unref();
      exit.then(() => clearInterval(timer));
    }
    this.#requests = this.#child.stdio[python ? 3 : 0] as Writable;
    // A write to a dead driver fails; its exit says more than the broken pipe.
    this.#requests.on("error", () => {});
    // JSON spends up to six characters on a byte, and a value has several text forms.
    const maxReply = Math.min(24 * maxText + 6 * limits.maxFigureBytes + 2 ** 21, 2 ** 28);
    const reading = Promise.all([
      this.#read(`\x1e${token}`, python, maxReply, (message) => {
        if (message.type === "idle" && sandbox) {
          this.#pause("SIGSTOP");
          this.#interpreter ??= this.#inner && descendantsOf(this.#inner.pid)[0];
          // Files in memory outlast the cell that wrote them, however quick it was.
          if (this.#enforceCap()) return;
        }
        onMessage(message);
      }),
      sandbox && this.#findInnerGroup(),
    ]).catch(() => this.signal("SIGKILL"));
    this.exited = reading
      .then(() => exit)
      .finally(() => rm(scratch, { recursive: true, force: true }).catch(() => {}));
  }

  /** Sends a cell with its number, and a plus to track its effects; or a request with its verb. */
  send(text: string, label: number | `${number}+` | "save" | "load" | "variables"): void {
    this.#pause("SIGCONT");
    this.#requests.write(`${Buffer.byteLength(text)} ${label}\n${text}`);
  }

  /** Asks an idle driver to exit, which lets the interpreter flush files and clean up. */
  endRequests(): void {
    this.#pause("SIGCONT");
    this.#requests.end();
  }

  signal(signal: "SIGINT" | "SIGKILL"): void {
    // bubblewrap itself would die of a SIGINT, and take the kernel with it.
    if (signal === "SIGINT" && this.#inner) sendToGroup(this.#inner, signal);
    else signalGroup(this.#child, signal);
  }

  async #findInnerGroup(): Promise<void> {
    const info = await json(this.#child.stdio.at(INFO_DESCRIPTOR) as Readable).catch(() => {});
    // Without an answer, bubblewrap has failed, and its exit says why.
    if (info) this.#inner = { pid: z.object({ "child-pid": z.int() }).parse(info)["child-pid"] };
  }

  /** A sandbox stands still between cells, so that what changes then is known to be the user's work. */
  #pause(signal: "SIGSTOP" | "SIGCONT"): void {
    const isAlive = this.#child.exitCode === null && this.#child.signalCode === null;
    if (this.#inner && isAlive) signalDescendants(this.#inner.pid, signal);
  }

  #enforceCap(): boolean {
    const { memoryMiB, sandbox } = this.#launch;
    const { pid } = this.#child;
    const inside = this.#interpreter;
    const folders =
      sandbox && inside ? { pid: inside, temporary: temporaryFolders(sandbox) } : undefined;
    if (!memoryMiB || !pid || !exceedsCap(pid, memoryMiB, folders)) return false;
    this.outOfMemory = true;
    this.signal("SIGKILL");
    return true;
  }

  async #read(
    marker: string,
    python: boolean,
    maxReply: number,
    onMessage: (message: DriverMessage) => void,
  ): Promise<void> {
    const readerOf = (descriptor: number): DelimitedReader =>
      new DelimitedReader(this.#child.stdio[descriptor] as Readable);
    const streams = { stdout: readerOf(1), stderr: readerOf(2) };
    const replies = python ? readerOf(4) : streams.stdout;
    const untilMarker = (name: "stdout" | "stderr"): Promise<boolean> =>
      streams[name].until(marker, (text) => onMessage({ type: "stream", name, text }));

    while ((await Promise.all([untilMarker("stdout"), untilMarker("stderr")])).every(Boolean)) {
      let line = "";
      const whole = await replies.until("\n", (text) => {
        if (line.length <= maxReply) line += text;
      });
      if (!whole) return;
      onMessage(
        line.length > maxReply ? { type: "oversize" } : messageSchema.parse(JSON.parse(line)),
      );
    }
  }
}
