import { DemoError } from "../errors.ts";
import { type CellRequest, MAX_WAITING } from "./notebook.ts";

export interface QueuedCell extends CellRequest {
  id: number;
  /** Why it could not run. It stays listed, so that its code is not lost. */
  refusal?: string;
}

/**
 * Cells that a page has handed over and that have not started. A browser allows six connections
 * to a host, so a page that held one for each cell could soon not even interrupt.
 */
export class CellQueue {
  readonly #cells = new Map<number, QueuedCell>();
  readonly #announce: () => void;
  #lastId = 0;

  constructor(announce: () => void) {
    this.#announce = announce;
  }

  list(): QueuedCell[] {
    return [...this.#cells.values()];
  }

  /** `run` calls `leave` when the cell's turn comes; it throws if the cell was removed. */
  add(request: CellRequest, run: (leave: () => void) => Promise<unknown>): QueuedCell {
    if (this.#cells.size >= MAX_WAITING) {
      throw new DemoError("busy", `${MAX_WAITING} cells are queued or refused; remove some`);
    }
    const cell: QueuedCell = { ...request, id: ++this.#lastId };
    let hasLeft = false;
    run(() => {
      hasLeft = this.#cells.delete(cell.id);
      if (!hasLeft) throw new DemoError("removed", "the cell was removed from the queue");
    }).catch(({ message }: Error) => {
      if (hasLeft || this.#cells.has(cell.id)) this.#put({ ...cell, refusal: message });
    });
    this.#put(cell);
    return cell;
  }

  remove(id: number): void {
    if (!this.#cells.delete(id)) throw new DemoError("not_found", "that cell has left the queue");
    this.#announce();
  }

  #put(cell: QueuedCell): void {
    this.#cells.set(cell.id, cell);
    this.#announce();
  }
}
