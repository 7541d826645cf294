import { fstatSync, statSync, writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { WorkOptions } from "../../environments/job.ts";
import { invalidArgument, type Refusal, RuntimeRegistryError } from "../../errors.ts";
import { startKernel } from "../../kernels/start-kernel.ts";
import { openRegistry, type Registry } from "../../registry.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import { printable } from "../text.ts";
import type { SandboxFlags } from "./flags.ts";

interface Flags extends SandboxFlags {
  mask?: boolean;
  session?: string;
  root: string;
  json?: boolean;
  workspace?: string;
  verify?: boolean;
  allowHttp?: boolean;
  tokenVariable?: string | false;
  sync?: boolean;
  maxFile?: number;
  library?: string;
  revoke?: boolean;
  language?: NotebookLanguage;
  micromamba?: string;
  channel?: string[];
  indexUrl?: string;
  index?: boolean;
  findLinks?: string[];
  cran?: string;
}

/** What a command prints: `value` with --json, and otherwise `text`. */
export interface Report {
  value: unknown;
  text: string;
  refusal?: Refusal;
  /** For stderr, unless the output is JSON. */
  remarks?: string;
}

export interface Request {
  registry: Registry;
  subject: string;
  rest: string[];
  flags: Flags;
  work: WorkOptions;
}

export async function execute(
  command: Command,
  action: (request: Request) => Promise<Report>,
): Promise<void> {
  const flags = command.opts<Flags>();
  const [subject = "", ...rest] = command.args;
  const { workspace = "." } = flags;
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    throw invalidArgument(`The workspace ${workspace} is not a directory.`);
  const registry = await openRegistry({
    root: flags.root,
    startKernel,
    micromamba: flags.micromamba,
    condaChannels: flags.channel,
    pipIndexUrl: flags.index === false ? false : flags.indexUrl,
    pipFindLinks: flags.findLinks,
    cranRepository: flags.cran,
  });
  // Installers have a process group of their own, which the terminal's Ctrl-C does not reach.
  const cancellation = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () =>
      cancellation.signal.aborted ? process.exit(1) : cancellation.abort(),
    );
  }
  // A terminal that closes can send this twice, and the second must not cut the clean-up short.
  process.on("SIGHUP", () => cancellation.abort());
  const progress = await showProgress(command.name() !== "mcp");
  const work: WorkOptions = {
    signal: cancellation.signal,
    workspace,
    onProgress: ({ phase, message }) => progress.update(`${phase}: ${message}`),
  };

  const request = { registry, subject, rest, flags, work };
  const { value, text, refusal, remarks } = await action(request).finally(progress.stop);
  if (remarks && !flags.json) console.error(printable(remarks));
  if (flags.json && value !== undefined) print(JSON.stringify(value, null, 2));
  else if (text) print(printable(text));
  if (refusal) throw new RuntimeRegistryError(refusal.code, refusal.error);
}

function print(text: string): void {
  // Node's stdout ignores a short write to a file, which is how a full disk first shows.
  if (fstatSync(1).isFile()) writeFileSync(1, `${text}\n`);
  else console.log(text);
}

async function showProgress(
  wanted: boolean,
): Promise<{ update(text: string): void; stop(): void }> {
  if (!wanted || !process.stderr.isTTY) return { update: () => {}, stop: () => {} };
  const { default: createSpinner } = await import("yocto-spinner");
  const spinner = createSpinner({ text: "Working", handleSignals: false });
  const timer = setTimeout(() => spinner.start(), 500);
  return {
    update(text) {
      spinner.text = printable(text);
    },
    stop() {
      clearTimeout(timer);
      spinner.stop();
    },
  };
}
