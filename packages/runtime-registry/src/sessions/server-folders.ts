import { randomBytes } from "node:crypto";
import { mkdir, realpath } from "node:fs/promises";
import { basename } from "node:path";
import * as z from "zod";
import type { Servers } from "../discovery/remote/servers.ts";
import { messageOf } from "../errors.ts";
import type { Skipped } from "../kernels/kernel-state.ts";
import { agreedSchema, tooLarge } from "../kernels/remote/sync/items.ts";
import type { Sync } from "../kernels/remote/sync/kernel-files.ts";
import type { Mirror, MirrorParts } from "../kernels/remote/sync/mirror.ts";
import { hashOf } from "../machine/chunks.ts";
import { Document } from "../machine/document.ts";
import { runFromPaths } from "../machine/guards.ts";
import { futureRealpath, isWithin, type Machine } from "../machine/machine.ts";
import type { StateStore } from "../machine/store.ts";

const copySchema = z.object({
  address: z.string(),
  workspace: z.string(),
  path: z.string(),
  agreed: z.array(z.tuple([z.string(), agreedSchema])),
});
type Copy = z.infer<typeof copySchema>;
const storedSchema = z.object({ version: z.literal(1), copies: z.array(copySchema) });

/** A session's copies of its workspace, one on each server. They outlast the process. */
export class ServerFolders {
  /** Set by whatever tracks the session's files. */
  asOthers: MirrorParts["asOthers"] = (work) => work();
  readonly #machine: Machine;
  readonly #servers: Servers;
  readonly #stored: Document<z.infer<typeof storedSchema>>;
  readonly #root: string;
  readonly #cwd: string;
  readonly #mirrors = new Map<string, Mirror>();

  constructor(
    machine: Machine,
    servers: Servers,
    store: StateStore,
    { id, root, cwd }: { id: string; root: string; cwd: string },
  ) {
    this.#machine = machine;
    this.#servers = servers;
    this.#stored = new Document(store, `sync-${hashOf(id)}`, storedSchema, {
      version: 1,
      copies: [],
    });
    this.#root = root;
    this.#cwd = cwd;
  }

  /** What is on servers alone, as of the last cell, and so in no snapshot. */
  get unfetched(): Skipped {
    return [...this.#mirrors.values()]
      .flatMap(({ problems }) => problems.filter(({ isOnServer }) => isOnServer))
      .map(({ name, reason }) => ({ name: `${name} on the server`, reason }));
  }

  /** Gives nothing if the user has turned the copying off. */
  async syncWith(address: string): Promise<Sync | undefined> {
    const maxFileBytes: Sync["maxFileBytes"] = () => this.#servers.maxFileBytes(address);
    if (!(await maxFileBytes())) return undefined;
    await mkdir(this.#cwd, { recursive: true });
    const workspace = await realpath(this.#cwd);
    const machine = this.#machine;
    if (isWithin(machine, workspace, await futureRealpath(machine, machine.home)))
      throw tooLarge(workspace, "the whole home folder");
    if (workspace === this.#root) throw tooLarge(workspace, "the registry's state");
    const { copies } = await this.#stored.read();
    const name = basename(workspace)
      .replace(/[^\w-]+/g, "-")
      .slice(0, 40);
    const path = `benchwork/${name}-${randomBytes(6).toString("hex")}`;
    const copy = copies.find((each) => each.address === address && each.workspace === workspace);
    const made = await this.#mirrorOf(copy ?? { address, workspace, path, agreed: [] });
    const mirror = this.#mirrors.get(address) ?? made;
    this.#mirrors.set(address, mirror);
    return { mirror, maxFileBytes };
  }

  /** Deletes each copy that holds nothing of its own. */
  async forget(): Promise<void> {
    const { copies } = await this.#stored.read().catch(() => ({ copies: [] }));
    for (const copy of copies) {
      const reason = await this.#servers
        .connect(copy.address)
        .then(async (server) => (await this.#mirrorOf(copy)).discard(server))
        .then((isGone) => (isGone ? "" : "It holds files that were never fetched."), messageOf);
      if (reason) process.emitWarning(`${copy.path} is left on ${copy.address}. ${reason}`);
    }
    if (copies.length > 0) await this.#stored.delete();
  }

  async #mirrorOf(copy: Copy): Promise<Mirror> {
    const { LocalSide } = await import("../kernels/remote/sync/local-side.ts");
    const { Mirror } = await import("../kernels/remote/sync/mirror.ts");
    const runFrom = await runFromPaths(this.#machine, this.#machine.env);
    const agreed = new Map(copy.agreed);
    return new Mirror({
      local: new LocalSide(copy.workspace, this.#root, runFrom),
      path: copy.path,
      agreed,
      save: () =>
        this.#stored.edit((stored) => {
          const others = stored.copies.filter(({ path }) => path !== copy.path);
          stored.copies = [...others, { ...copy, agreed: [...agreed] }];
        }),
      asOthers: (work) => this.asOthers(work),
    });
  }
}
