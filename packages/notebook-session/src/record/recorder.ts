import type { JupyterOutput } from "@benchwork/runtime-registry";
import pLimit from "p-limit";
import { NotebookError } from "../errors.ts";
import type { Cell, Draft, Entry } from "./entries.ts";
import { History } from "./history.ts";

const RETRY_INTERVAL_MS = 500;

type Outputs = readonly JupyterOutput[];

/** A history that can be added to. It must be its session's only writer. */
export class Recorder extends History {
  /** Why finished work is not saved yet. */
  unsaved: string | undefined;
  onChange: (entry?: Entry) => void = () => {};
  readonly #backlog = new Map<number, { entry: Entry; outputs?: Outputs }>();
  readonly #inTurn = pLimit(1);
  #retry: NodeJS.Timeout | undefined;

  /** For what is about to happen. If the store fails, it is not on record and must not happen. */
  announce(draft: Draft, outputs?: Outputs): Promise<Entry> {
    return this.#inTurn(async () => {
      await this.#drain();
      const entry = this.#stamp(draft, outputs);
      await this.#save(entry, outputs);
      await this.#apply(entry);
      return entry;
    });
  }

  /** For what has happened. If the store fails, it waits in memory and is tried again. */
  report(draft: Draft, outputs?: Outputs): Promise<Entry> {
    return this.#inTurn(async () => {
      const entry = this.#stamp(draft, outputs);
      this.#backlog.set(entry.seq, { entry, outputs });
      await this.#apply(entry);
      await this.#drain().catch(() => {});
      return entry;
    });
  }

  /** Rejects if something is still not saved. */
  flush(): Promise<void> {
    return this.#inTurn(() => this.#drain());
  }

  close(): Promise<void> {
    return this.flush().finally(() => clearTimeout(this.#retry));
  }

  override async outputs(cell: Cell): Promise<JupyterOutput[]> {
    return this.#backlog.get(cell.resultSeq ?? cell.seq)?.outputs?.slice() ?? super.outputs(cell);
  }

  #stamp(draft: Draft, outputs: Outputs = []): Entry {
    return {
      ...draft,
      seq: this.entries.length,
      at: Date.now(),
      branchId: this.branch.id,
      ...(outputs.length > 0 && { outputSize: JSON.stringify(outputs).length }),
    };
  }

  async #apply(entry: Entry): Promise<void> {
    this.apply(entry);
    if (entry.type === "change") this.branch = await this.project(entry.branch.id);
    this.onChange(entry);
  }

  async #save(entry: Entry, outputs?: Outputs): Promise<void> {
    await this.store
      .append(this.id, entry, outputs?.length ? outputs : undefined)
      .catch((cause) => {
        if (!cause.syscall) throw cause;
        const message = `The session's record cannot be written (${cause.message}). Free some space, or mend the folder; nothing that was on record is lost.`;
        throw new NotebookError("store_unwritable", message, { cause });
      });
  }

  async #drain(): Promise<void> {
    clearTimeout(this.#retry);
    const before = this.unsaved;
    try {
      for (const [seq, { entry, outputs }] of this.#backlog) {
        await this.#save(entry, outputs);
        this.#backlog.delete(seq);
      }
      this.unsaved = undefined;
    } catch (error) {
      this.unsaved = (error as Error).message;
      this.#retry = setTimeout(() => this.flush().catch(() => {}), RETRY_INTERVAL_MS).unref();
      throw error;
    } finally {
      if (this.unsaved !== before) this.onChange();
    }
  }
}
