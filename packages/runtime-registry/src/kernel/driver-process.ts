import type { ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import * as z from "zod";
import { driverArguments } from "../drivers.ts";
import { type Exit, exitOf, signalGroup, spawnGroup, tieToHost } from "../process/group.ts";
import { cellOutputSchema } from "../shapes/schemas.ts";
import type { KernelLaunch } from "./contract.ts";
import { DelimitedReader } from "./delimited-reader.ts";
import type { KernelLimits } from "./outputs.ts";

const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["idle", "started", "truncated"]) }),
  ...cellOutputSchema.options,
]);
export type DriverMessage = z.infer<typeof messageSchema>;

/** The pipes to one driver script, as a single ordered series of messages. */
export class DriverProcess {
  /** Resolves after the last message. */
  readonly exited: Promise<Exit>;
  readonly #child: ChildProcess;
  readonly #requests: Writable;

  constructor(
    launch: KernelLaunch,
    limits: KernelLimits,
    onMessage: (message: DriverMessage) => void,
  ) {
    const { language, interpreterPath, cwd, env } = launch;
    const python = language === "python";
    const token = randomBytes(16).toString("hex");
    const sizes = [limits.maxTextBytes, limits.maxFigureBytes].map((size) =>
      String(Math.floor(Math.min(size, 2 ** 26))),
    );
    this.#child = spawnGroup(
      interpreterPath,
      driverArguments(language, "kernel", [token, ...sizes]),
      {
        cwd,
        env: { ...env, MPLBACKEND: "Agg" },
        stdio: python ? ["ignore", "pipe", "pipe", "pipe", "pipe"] : "pipe",
      },
    );
    const exit = exitOf(this.#child);
    tieToHost(this.#child);
    this.#requests = this.#child.stdio[python ? 3 : 0] as Writable;
    // A write to a dead driver fails; its exit says more than the broken pipe.
    this.#requests.on("error", () => {});
    // JSON spends up to six characters on a byte, and a result has two forms.
    const maxReply = 18 * Math.max(...sizes.map(Number)) + 2 ** 20;
    const reading = this.#read(`\x1e${token}`, python, maxReply, onMessage).catch(() =>
      this.signal("SIGKILL"),
    );
    this.exited = reading.then(() => exit);
  }

  send(code: string): void {
    this.#requests.write(`${Buffer.byteLength(code)}\n${code}`);
  }

  /** Asks an idle driver to exit, which lets the interpreter flush files and clean up. */
  endRequests(): void {
    this.#requests.end();
  }

  signal(signal: "SIGINT" | "SIGKILL"): void {
    signalGroup(this.#child, signal);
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
        line += text;
        if (line.length > maxReply) throw new Error("The driver's reply has no end.");
      });
      if (!whole) return;
      onMessage(messageSchema.parse(JSON.parse(line)));
    }
  }
}
