// A kernel's part in keeping its folder in step: whether it sees the folder, and what its cells are told.
import type { JupyterServer } from "../../../discovery/remote/jupyter-server.ts";
import type { NotebookLanguage } from "../../../shapes/schemas.ts";
import type { KernelLink } from "../kernel-link.ts";
import { type Access, type Mirror, wholeFolder } from "./mirror.ts";
import { askAbout } from "./questions.ts";
import type { AskKernel } from "./server-side.ts";
import type { Problem } from "./step.ts";

const MAX_NAMED = 20;

export interface Sync {
  mirror: Mirror;
  /** Asked for each cell. Gives nothing once the user has turned the copying off. */
  maxFileBytes(): Promise<number | undefined>;
}

export const TURNED_OFF = wholeFolder(
  "nothing is copied, since the server is registered without sync",
);
const NOT_SHARED = wholeFolder(
  "nothing is copied, since this server does not share files with its kernels",
);

export class KernelFiles {
  readonly #link: KernelLink;
  readonly #sync: Sync | undefined;
  readonly #reach: Pick<Access, "server" | "askKernel">;
  /** Set during a cell whose files are copied. */
  #access: Access | undefined;
  readonly #told = new Set<string>();
  #problems: Problem[] = [];

  /** `sync` is absent if the server offers no files. `folder` is where the kernel works. */
  constructor(
    link: KernelLink,
    language: NotebookLanguage,
    server: JupyterServer,
    sync: Sync | undefined,
    folder: string,
  ) {
    this.#link = link;
    // A gateway's kernels run elsewhere, though the server in front of it has files.
    this.#sync = folder.replaceAll("\\", "/").endsWith(`/${sync?.mirror.path}`) ? sync : undefined;
    const inFolder = (path: string): string => `${folder}/${path}`;
    const askKernel: AskKernel = (about, paths) =>
      askAbout(link, language, about, paths.map(inFolder));
    this.#reach = { server, askKernel };
  }

  async beforeCell(signal: AbortSignal): Promise<void> {
    const maxFileBytes = await this.#sync?.maxFileBytes();
    this.#access = maxFileBytes ? { ...this.#reach, maxFileBytes, signal } : undefined;
    this.#problems =
      this.#sync && this.#access
        ? await this.#sync.mirror.beforeCell(this.#access)
        : [{ ...(this.#sync ? TURNED_OFF : NOT_SHARED), stamp: "" }];
  }

  /** Gives all that is out of step, and a note of what is new or could mislead the next cell. */
  async afterCell(signal: AbortSignal): Promise<{ problems: Problem[]; note: string }> {
    const isInReach = !this.#link.ending || (await this.#link.ended);
    const access = this.#access && { ...this.#access, signal };
    const after = access && (await this.#sync?.mirror.afterCell(isInReach ? access : undefined));
    const problems = [
      ...this.#problems.filter((each) => !after || each.isSending),
      ...(after ?? []),
    ];
    const news = problems.filter((each) => !this.#told.has(JSON.stringify(each)));
    for (const each of news) if (each.stamp !== undefined) this.#told.add(JSON.stringify(each));
    const lines = news
      .slice(0, MAX_NAMED)
      .map(({ name, reason }) => `${name === "." ? "The workspace" : name}: ${reason}.`);
    if (news.length > MAX_NAMED) lines.push(`And ${news.length - MAX_NAMED} more.`);
    return { problems, note: lines.map((line) => `Sync: ${line}\n`).join("") };
  }
}
