// A kernel's part in keeping its folder in step: what only it can tell, and what its cells are told.
import type { JupyterServer } from "../../../discovery/remote/jupyter-server.ts";
import type { NotebookLanguage } from "../../../shapes/schemas.ts";
import type { KernelLink } from "../kernel-link.ts";
import { type Access, type Mirror, wholeFolder } from "./mirror.ts";
import type { Problem } from "./step.ts";

const MAX_NAMED = 20;

const toHex = (text: string): string => Buffer.from(text).toString("hex");

const inPython = (answer: string): string =>
  `exec("import os, IPython.display as d; d.publish_display_data({'text/plain': ${answer}})", {})`;
const inR = (answer: string): string =>
  `local(IRdisplay::publish_mimebundle(list("text/plain" = paste(${answer}, collapse = ""))), baseenv())`;

/** Paths travel as hexadecimal, so that no name can be taken for code. */
const QUESTIONS: Record<NotebookLanguage, { folder: string; links(hex: string): string }> = {
  python: {
    folder: inPython("os.getcwdb().hex()"),
    links: (hex) =>
      inPython(`''.join('01'[os.path.islink(p)] for p in bytes.fromhex('${hex}').splitlines())`),
  },
  r: {
    folder: inR("charToRaw(getwd())"),
    links: (hex) =>
      inR(
        `local({ h <- "${hex}"; at <- seq(1, nchar(h), 2); text <- rawToChar(as.raw(strtoi(substring(h, at, at + 1), 16L)))
        to <- Sys.readlink(strsplit(text, "\\n", useBytes = TRUE)[[1]]); as.integer(!is.na(to) & nzchar(to)) })`,
      ),
  },
};

export interface Sync {
  mirror: Mirror;
  maxFileBytes: number;
}

export class KernelFiles {
  readonly #link: KernelLink;
  readonly #mirror: Mirror | undefined;
  readonly #access: Access;
  readonly #told = new Set<string>();
  #problems: Problem[];

  /** `sync` is absent if the server offers no files. */
  static async attach(
    link: KernelLink,
    language: NotebookLanguage,
    server: JupyterServer,
    sync: Sync | undefined,
  ): Promise<KernelFiles> {
    const questions = QUESTIONS[language];
    const answer = sync && (await link.ask(questions.folder));
    const folder = Buffer.from(answer ?? "", "hex").toString();
    // A gateway's kernels run elsewhere, though the server in front of it has files.
    const isThere = sync && folder.replaceAll("\\", "/").endsWith(`/${sync.mirror.path}`);
    return new KernelFiles(link, isThere ? sync.mirror : undefined, {
      server,
      maxFileBytes: sync?.maxFileBytes ?? 0,
      async findLinks(paths) {
        const whole = paths.map((path) => `${folder}/${path}`).join("\n");
        const digits = await link.ask(questions.links(toHex(whole)));
        return digits?.length === paths.length ? [...digits].map((is) => is === "1") : undefined;
      },
    });
  }

  private constructor(link: KernelLink, mirror: Mirror | undefined, access: Access) {
    this.#link = link;
    this.#mirror = mirror;
    this.#access = access;
    const reason = "nothing is copied, since this server does not share files with its kernels";
    this.#problems = mirror ? [] : [{ ...wholeFolder(reason), stamp: "" }];
  }

  async beforeCell(signal: AbortSignal): Promise<void> {
    if (this.#mirror) this.#problems = await this.#mirror.beforeCell({ ...this.#access, signal });
  }

  /** Gives all that is out of step, and a note of what is new or could mislead the next cell. */
  async afterCell(signal: AbortSignal): Promise<{ problems: Problem[]; note: string }> {
    const isInReach = !this.#link.ending || (await this.#link.ended);
    const after = await this.#mirror?.afterCell(
      isInReach ? { ...this.#access, signal } : undefined,
    );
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
