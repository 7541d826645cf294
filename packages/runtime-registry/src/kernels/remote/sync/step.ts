// One pass that brings the two sides together, by comparing each with how they last agreed.
import { createHash, type Hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { ServerError } from "../../../discovery/remote/jupyter-server.ts";
import { messageOf } from "../../../errors.ts";
import { type Agreed, type FileItem, folderOf, type Item, type Items, MIB } from "./items.ts";
import type { LocalSide } from "./local-side.ts";
import { AT_ONCE, PIECE_BYTES, type ServerSide } from "./server-side.ts";

/** The stamp of a copy that is being sent in pieces. Whatever is there is then no one's work. */
const UNFINISHED = "unfinished";
/** Answers that are about one file, and not about the server. */
const FILE_TROUBLE = [400, 403, 404, 409, 413, 500, 507];
const CONFLICT =
  "both sides have changed it, and each keeps its own. Rename or delete one to get the other";

export interface Problem {
  name: string;
  reason: string;
  /** The server holds something there that the workspace lacks. */
  isOnServer: boolean;
  /** Sending failed, which only a step that sends can find. */
  isSending?: boolean;
  /** Set if it is meant to be so. It is then told again only when this changes. */
  stamp?: string;
}

export interface StepPlan {
  local: LocalSide;
  server: ServerSide;
  here: Items;
  there: Items;
  /** Kept up to date as the step goes. */
  agreed: Agreed;
  saveAgreed(): Promise<void>;
  /** Each conflict's two stamps, so that it is not fetched again to be compared. */
  conflicts: Map<string, string>;
  sends: boolean;
  /** Whether a cell can have deleted what the server lacks. If not, it is sent again. */
  takesDeletions: boolean;
  /** How much the workspace may grow. */
  roomBytes: number;
}

async function* hashing(content: AsyncIterable<Buffer>, hash: Hash): AsyncIterable<Buffer> {
  for await (const piece of content) {
    hash.update(piece);
    yield piece;
  }
}

/** Whether the folder that holds a path was listed. If not, nothing is known of the path. */
const isReached = (items: Items, path: string): boolean =>
  !path.includes("/") || items.get(folderOf(path))?.kind === "folder";

const isLeft = (items: Items, path: string): boolean =>
  path !== "" && (items.get(path)?.kind === "left" || isLeft(items, folderOf(path)));

/** Whether nothing is at a path, and no file has taken the place of a folder above it. */
const isVacant = (items: Items, path: string): boolean =>
  !items.has(path) && (isReached(items, path) || isVacant(items, folderOf(path)));

export class Step {
  readonly #plan: StepPlan;
  readonly #problems = new Map<string, Problem>();
  /** How many items each folder on the server holds. */
  readonly #held = new Map<string, number>();
  #roomBytes: number;
  #hasCoarseClock = false;

  constructor(plan: StepPlan) {
    this.#plan = plan;
    this.#roomBytes = plan.roomBytes;
    for (const path of plan.there.keys()) this.#count(path, 1);
  }

  /** Throws only if the server fails as a whole. */
  async run(): Promise<Problem[]> {
    const { here, there, agreed, takesDeletions } = this.#plan;
    const known = [...agreed.keys()].sort().reverse();
    // A file that a cell has moved is deleted here only once it has arrived under its new name.
    const last = new Set(known.filter((path) => takesDeletions && isVacant(there, path)));
    for (const path of known) if (!last.has(path)) await this.#settleRemoval(path);
    const files: (() => Promise<void>)[] = [];
    for (const path of [...new Set([...here.keys(), ...there.keys()])].sort()) {
      const [ours, theirs] = [here.get(path), there.get(path)];
      if (last.has(path) || this.#problems.has(path) || this.#isBlocked(path, ours, theirs))
        continue;
      if (ours?.kind === "folder" || theirs?.kind === "folder") await this.#settleFolder(path);
      else files.push(() => this.#settleFile(path, ours as FileItem, theirs as FileItem));
    }
    const limit = pLimit(AT_ONCE);
    const failures: unknown[] = [];
    const unlessFailed = async (work: () => Promise<void>): Promise<unknown> =>
      failures.length > 0 || work().catch((error) => failures.push(error));
    await Promise.all(files.map((work) => limit(unlessFailed, work)));
    if (failures.length > 0) throw failures[0];
    for (const path of last) await this.#settleRemoval(path);
    // Where times are kept to the second, the next cell's change could leave a stamp the same.
    if (this.#hasCoarseClock) await sleep(1000);
    return [...this.#problems.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  async #settleRemoval(path: string): Promise<void> {
    const { local, server, here, there, agreed, sends, takesDeletions } = this.#plan;
    const [was, ours, theirs] = [agreed.get(path), here.get(path), there.get(path)];
    const kind = was === "folder" ? "folder" : "file";
    const file = was === "folder" ? undefined : was;
    if (isLeft(there, path) || (ours?.kind === kind && theirs?.kind === kind)) return;

    if (theirs?.kind === kind) {
      // A file that may no longer travel goes too, or a cell would read an old copy of it.
      if (!sends) return;
      const isOurs =
        theirs.kind === "file"
          ? [theirs.stamp, UNFINISHED].includes(file?.there ?? "")
          : !this.#held.get(path);
      if (isOurs) {
        const gone = await this.#attempt(path, "still on the server", () => server.remove(path));
        if (!gone) return;
        there.delete(path);
        this.#count(path, -1);
      }
    } else if (ours?.kind === kind && takesDeletions && file?.there !== UNFINISHED) {
      if (ours.kind !== "file")
        await local.remove(path, ours).then(
          () => here.delete(path),
          () => {},
        );
      else
        await this.#attempt(path, "deleted only on the server", async () => {
          if (ours.stamp !== file?.here && (await local.hash(path)) !== file?.hash)
            throw new Error("it has changed here");
          await local.remove(path, ours);
          here.delete(path);
        });
    }
    agreed.delete(path);
  }

  #isBlocked(path: string, ours: Item | undefined, theirs: Item | undefined): boolean {
    const { here, there } = this.#plan;
    if (!isReached(here, path) || !isReached(there, path)) return true;
    const stamp = theirs && "stamp" in theirs ? theirs.stamp : "";
    const name = (reason: string, isMeant: boolean): true => {
      const isOnServer = theirs !== undefined;
      this.#problems.set(path, { name: path, reason, isOnServer, ...(isMeant && { stamp }) });
      return true;
    };
    if (ours && theirs && ours.kind === "left")
      return name(`each side keeps its own, since ${ours.reason} here`, true);
    if (ours && theirs?.kind === "left")
      return name(`each side keeps its own, since ${theirs.reason} on the server`, false);
    if (ours?.kind === "left") return name(`not sent, since ${ours.reason}`, true);
    if (theirs?.kind === "left") return name(`not fetched, since ${theirs.reason}`, true);
    return ours !== undefined && theirs !== undefined && ours.kind !== theirs.kind
      ? name(CONFLICT, false)
      : false;
  }

  async #settleFolder(path: string): Promise<void> {
    const { local, server, here, there, agreed, sends } = this.#plan;
    if (!there.has(path)) {
      if (!sends || !(await this.#attempt(path, "not sent", () => server.makeFolder(path)))) return;
    } else if (!here.has(path)) {
      // It was deleted here during the cell, and the next step sees to that.
      if (agreed.has(path)) return;
      if (!(await this.#attempt(path, "not fetched", () => local.makeFolder(path)))) return;
    }
    for (const items of [here, there]) items.set(path, { kind: "folder" });
    agreed.set(path, "folder");
  }

  async #settleFile(
    path: string,
    ours: FileItem | undefined,
    theirs: FileItem | undefined,
  ): Promise<void> {
    const { local, agreed, conflicts, sends } = this.#plan;
    const entry = agreed.get(path);
    const was = entry === "folder" ? undefined : entry;
    const isTheirsNew = theirs && ![theirs.stamp, UNFINISHED].includes(was?.there ?? "");
    if (!isTheirsNew && (!ours || !sends)) return;
    await this.#attempt(path, isTheirsNew ? "not fetched" : "not sent", async () => {
      const stamps = `${ours?.stamp} ${theirs?.stamp}`;
      if (conflicts.get(path) === stamps) return this.#conflict(path, stamps);
      const here = ours ? local.lastingStamp(path, ours) : "";
      const isUntouched = was && ours?.stamp === was.here;
      const ourHash = isUntouched ? was.hash : ours && theirs && (await local.hash(path));

      if (isTheirsNew) {
        const mayReplace = !ours || ourHash === was?.hash;
        const hash = await this.#fetch(path, ours, theirs, mayReplace);
        if (mayReplace || hash === ourHash)
          return void agreed.set(path, { here: "", there: theirs.stamp, hash });
        if (hash !== was?.hash) return this.#conflict(path, stamps);
      } else if (theirs && theirs.stamp === was?.there && ourHash === was.hash) {
        if (!isUntouched) agreed.set(path, { ...was, here });
        return;
      }
      if (sends && ours) await this.#send(path, ours, here);
    });
  }

  async #send(path: string, ours: FileItem, here: string): Promise<void> {
    const { local, server, agreed, saveAgreed } = this.#plan;
    if (ours.size > PIECE_BYTES) {
      agreed.set(path, { here: "", there: UNFINISHED, hash: "" });
      await saveAgreed();
    }
    const hash = createHash("sha256");
    const there = await server.write(path, hashing(local.read(path), hash));
    this.#noteClock(there);
    agreed.set(path, { here, there, hash: hash.digest("hex") });
  }

  /** Gives the content's hash, which is all that is wanted of a file that may not replace ours. */
  async #fetch(
    path: string,
    ours: FileItem | undefined,
    theirs: FileItem,
    mayReplace: boolean,
  ): Promise<string> {
    const { local, server, roomBytes } = this.#plan;
    const hash = createHash("sha256");
    if (mayReplace) {
      const growth = theirs.size - (ours?.size ?? 0);
      if (growth > this.#roomBytes)
        throw new Error(`the workspace had room for ${Math.floor(roomBytes / MIB)} MiB more`);
      this.#roomBytes -= growth;
      await local.write(path, ours, hashing(server.read(path, theirs), hash));
    } else for await (const piece of server.read(path, theirs)) hash.update(piece);
    this.#noteClock(theirs.stamp);
    return hash.digest("hex");
  }

  #count(path: string, change: number): void {
    this.#held.set(folderOf(path), (this.#held.get(folderOf(path)) ?? 0) + change);
  }

  #noteClock(stamp: string): void {
    this.#hasCoarseClock ||= !stamp.includes(".");
  }

  #conflict(path: string, stamps: string): void {
    this.#plan.conflicts.set(path, stamps);
    this.#problems.set(path, { name: path, reason: CONFLICT, isOnServer: true });
  }

  /** One file's failure is named, and stops no other. */
  async #attempt(path: string, outcome: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      if (error instanceof ServerError && !FILE_TROUBLE.includes(error.status ?? 0)) throw error;
      const reason = `${outcome}: ${messageOf(error).replace(/\.$/, "")}`;
      const isOnServer = outcome === "not fetched";
      const isSending = this.#plan.sends && !isOnServer;
      this.#problems.set(path, { name: path, reason, isOnServer, isSending });
      return false;
    }
  }
}
