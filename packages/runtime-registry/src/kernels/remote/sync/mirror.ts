import pLimit from "p-limit";
import { type JupyterServer, statusOf } from "../../../discovery/remote/jupyter-server.ts";
import { messageOf, RuntimeRegistryError, throwIfAborted } from "../../../errors.ts";
import { type Agreed, folderOf, type Items, MIB, tooLarge } from "./items.ts";
import type { LocalSide } from "./local-side.ts";
import { type AskKernel, Findings, ServerSide } from "./server-side.ts";
import { type Problem, Step } from "./step.ts";

/** The whole workspace may be this many times the size of its largest possible file. */
const TOTAL_TO_FILE = 8;
/** What a server without a contents API answers, or a token that does not cover it gets. */
const NO_CONTENTS = [403, 404, 405];

/** How one kernel reaches the copy. */
export interface Access {
  server: JupyterServer;
  maxFileBytes: number;
  askKernel: AskKernel;
  signal?: AbortSignal;
}

export interface MirrorParts {
  local: LocalSide;
  /** The copy's path on the server. */
  path: string;
  agreed: Agreed;
  save(): Promise<void>;
  /** Runs work whose changes to the workspace are not the present cell's. */
  asOthers<T>(work: () => Promise<T>): Promise<T>;
}

export const wholeFolder = (reason: string): Problem => ({ name: ".", reason, isOnServer: true });

/** A folder on a server that is kept in step with a workspace. A session's kernels there share it. */
export class Mirror {
  /** As of the last step. */
  problems: Problem[] = [];
  readonly #parts: MirrorParts;
  readonly #inTurn = pLimit(1);
  readonly #findings = new Findings();
  readonly #conflicts = new Map<string, string>();
  #runningCells = 0;

  constructor(parts: MirrorParts) {
    this.#parts = parts;
  }

  get path(): string {
    return this.#parts.path;
  }

  /** Makes the folder, so that a kernel can start in it. False if the server offers no files. */
  open(server: JupyterServer, signal?: AbortSignal): Promise<boolean> {
    return this.#inTurn(async () => {
      try {
        if (!(await new ServerSide(server, this.path, signal).exists()))
          await this.#create(server, signal);
        return true;
      } catch (error) {
        if (NO_CONTENTS.includes(statusOf(error) ?? 0)) return false;
        throw error;
      }
    });
  }

  /** Unless this throws, `afterCell` must follow. */
  beforeCell(access: Access): Promise<Problem[]> {
    return this.#inTurn(async () => {
      try {
        this.problems = await this.#step(access, true);
      } catch (error) {
        throwIfAborted(access.signal);
        if (error instanceof RuntimeRegistryError) throw error;
        throw new RuntimeRegistryError(
          "KERNEL_UNAVAILABLE",
          `The cell was not run, because the workspace could not be copied to the server: ${messageOf(error)}`,
        );
      }
      this.#runningCells++;
      return this.problems;
    });
  }

  /** Without `access`, the server is known to be out of reach. */
  afterCell(access: Access | undefined): Promise<Problem[]> {
    const postponed = (cause: string): Problem[] => [
      wholeFolder(`what the cell wrote will be fetched with the next cell, since ${cause}`),
    ];
    return this.#inTurn(async () => {
      this.problems = access
        ? await this.#step(access, false).catch((error) =>
            postponed(
              access.signal?.aborted
                ? "the copying was cancelled"
                : `this failed: ${messageOf(error).replace(/\.$/, "")}`,
            ),
          )
        : postponed("the kernel is out of reach");
      this.#runningCells--;
      return this.problems;
    });
  }

  /** Deletes the folder, unless it holds something that never came back. Says whether it is gone. */
  discard(server: JupyterServer): Promise<boolean> {
    const { agreed } = this.#parts;
    return this.#inTurn(async () => {
      const side = new ServerSide(server, this.path);
      const there = await this.#list(side, Infinity, async () => undefined);
      if (!there) return true;
      for (const [path, item] of there) {
        const was = agreed.get(path);
        const stamp = was === "folder" ? undefined : was?.there;
        if (item.kind === "left" || (item.kind === "file" && item.stamp !== stamp)) return false;
      }
      // A server that has no trash deletes only empty folders.
      await side.remove("").catch(async () => {
        for (const path of [...[...there.keys()].reverse(), ""]) await side.remove(path);
      });
      return true;
    });
  }

  /** Nothing is agreed with a new folder, so no file is taken to have been deleted from it. */
  async #create(server: JupyterServer, signal?: AbortSignal): Promise<void> {
    this.#parts.agreed.clear();
    for (const path of [folderOf(this.path), this.path])
      await new ServerSide(server, path, signal).makeFolder("");
    await this.#parts.save();
  }

  #list(side: ServerSide, maxFileBytes: number, askKernel: AskKernel): Promise<Items | undefined> {
    const known = this.#parts.agreed;
    return side.list({ maxFileBytes, askKernel, findings: this.#findings, known });
  }

  async #step(access: Access, sends: boolean): Promise<Problem[]> {
    const { local, agreed, save, asOthers } = this.#parts;
    const { maxFileBytes, signal } = access;
    const here = await local.list(maxFileBytes);
    let roomBytes = TOTAL_TO_FILE * maxFileBytes;
    for (const item of here.values()) roomBytes -= item.kind === "file" ? item.size : 0;
    if (sends && roomBytes < 0)
      throw tooLarge(local.root, `more than ${(TOTAL_TO_FILE * maxFileBytes) / MIB} MiB`);

    const askKernel: AskKernel = async (about, paths) => {
      const answer = await access.askKernel(about, paths);
      // A write or a deletion could otherwise pass through a link, into someone's own data.
      if (!answer && sends && about === "links")
        throw new Error("the kernel does not say which of its files are links.");
      return answer;
    };
    const server = new ServerSide(access.server, this.path, signal);
    const there = await this.#list(server, maxFileBytes, askKernel);
    if (!there) {
      const gone = `${this.path} is gone from the server`;
      if (sends) throw new Error(`${gone}. Restart the kernel, and it is made again.`);
      return [wholeFolder(`${gone}, and the workspace is kept as it was`)];
    }

    const before = new Map(agreed);
    const step = new Step({
      ...{ local, server, here, there, agreed, sends, roomBytes },
      saveAgreed: save,
      conflicts: this.#conflicts,
      takesDeletions: this.#runningCells > 0,
    });
    try {
      return await (this.#runningCells > 0 ? step.run() : asOthers(() => step.run()));
    } finally {
      const isSame = [...agreed].every(([path, entry]) => before.get(path) === entry);
      if (!isSame || before.size !== agreed.size) await save();
    }
  }
}
