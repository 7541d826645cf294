import { once } from "node:events";
import { join, resolve } from "node:path";
import { runNotebookFile } from "@benchwork/notebook-session";
import { Command, CommanderError, InvalidArgumentError } from "commander";
import yoctoSpinner from "yocto-spinner";
import { openDemo } from "./demo.ts";
import { asFailure } from "./errors.ts";
import { plotlyScript } from "./plotly.ts";
import { startServer } from "./server/start.ts";
import type { NamedModel } from "./sessions/questions.ts";
import { isPostgresUrl } from "./store/open.ts";
import { inTemporaryFolder, runTour } from "./tour.ts";

interface ServeFlags {
  port?: number;
  db?: string;
  data?: string;
  model?: string;
  baseUrl?: string;
  micromamba?: string;
  channel?: string[];
  indexUrl?: string;
  index: boolean;
  findLinks?: string[];
  cran?: string;
}

/** The exit code of a tour or a run that a signal cut short. A server ends by one, and exits 0. */
const INTERRUPTED = 130;

// pnpm runs the script from the repository's root, but paths are meant from where it was typed.
const typedIn = process.env.npm_lifecycle_event === "demo" ? process.env.INIT_CWD : undefined;
const toPath = (path: string): string => resolve(typedIn ?? ".", path);
const toProgram = (name: string): string => (/[/\\]/.test(name) ? toPath(name) : name);

const toLocation = (text: string): string => (text.includes("://") ? text : toPath(text));
const toChannel = (text: string): string => (text.startsWith(".") ? toPath(text) : text);
const repeated =
  (parse: (text: string) => string) =>
  (text: string, earlier: string[] = []): string[] => [...earlier, parse(text)];

function toPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65536) return Number(text);
  throw new InvalidArgumentError("Expected a number from 0 to 65535.");
}

function toDatabase(text: string): string {
  if (isPostgresUrl(text)) return text;
  if (!text.includes("://")) return toPath(text);
  throw new InvalidArgumentError("Expected a file or a postgres:// URL.");
}

function toLlm({ model, baseUrl }: ServeFlags, command: Command): NamedModel | undefined {
  if (model === undefined) {
    return baseUrl === undefined ? undefined : command.error("error: --base-url needs --model");
  }
  if (baseUrl === undefined) return { name: model, model };
  const apiKey = process.env.BENCHWORK_API_KEY;
  return { name: model, model: { baseURL: baseUrl, id: model, apiKey } };
}

/** Fires on Ctrl+C, a kill, or when the terminal closes. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  // Not `once`: a terminal and pnpm can each deliver the same Ctrl+C.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  return stop.signal;
}

const shellWord = (text: string): string =>
  /^[\w/.:@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

const signal = stopSignal();
const program = new Command("demo").description("The Benchwork demo").exitOverride();

program
  .command("serve", { isDefault: true })
  .description("serve the web app on loopback (the default)")
  .option("--port <n>", "the port (default: any free one)", toPort)
  .option("--db <file-or-url>", "a SQLite file or a postgres:// URL (default: memory)", toDatabase)
  .option("--data <dir>", "the folder for workspaces, environments and answers", toPath)
  .option("--model <id>", "anthropic/ID, openai/ID, or a model at --base-url")
  .option("--base-url <url>", "an OpenAI-compatible server; its key is BENCHWORK_API_KEY")
  .option("--micromamba <path>", "default: the first on PATH", toPath)
  .option("--channel <channel>", "a conda channel; repeat for more", repeated(toChannel))
  .option("--index-url <url>", "the Python index (default: pip's or uv's setting)", toLocation)
  .option("--no-index", "give pip no index")
  .option("--find-links <dir>", "a directory of wheels; repeat for more", repeated(toLocation))
  .option("--cran <url>", "the repository for install.packages")
  .action(async (flags: ServeFlags, command: Command) => {
    const demo = await openDemo({
      db: flags.db,
      dataDir: flags.data,
      startFolder: toPath("."),
      registry: {
        micromamba: flags.micromamba,
        condaChannels: flags.channel,
        pipIndexUrl: flags.index && flags.indexUrl,
        pipFindLinks: flags.findLinks,
        cranRepository: flags.cran,
      },
      llm: toLlm(flags, command),
    });
    try {
      const { url, server } = await startServer(demo, flags.port);
      console.error(`Files are in ${demo.dataDir}.`);
      console.error("Open this address. Whoever has it can run code as you. Ctrl+C stops.");
      console.log(url);
      if (!signal.aborted) await once(signal, "abort");
      server.close().closeAllConnections();
    } finally {
      const file = await demo.close();
      const reopen = file && `pnpm demo --db ${shellWord(file)} --data ${shellWord(demo.dataDir)}`;
      if (reopen) console.error(`Your work is saved. Reopen it with: ${reopen}`);
    }
    process.exit();
  });

program
  .command("tour")
  .description("run the sample session without a browser, and write its documents")
  .requiredOption("--out <dir>", "where to write them", toPath)
  .option("--python <path>", "the Python to enable (default: the newest found)", toProgram)
  .option("--force", "replace files there that it did not write")
  .action(async (flags: { out: string; python?: string; force?: boolean }) => {
    const paths = await inTemporaryFolder(async (dataDir) => {
      const demo = await openDemo({ db: join(dataDir, "tour.db"), dataDir });
      signal.addEventListener("abort", demo.close);
      return runTour(demo, { ...flags, say: console.error }).finally(demo.close);
    });
    console.log(paths.join("\n"));
  });

program
  .command("run")
  .description("run every cell of a notebook, past failures, and write its documents")
  .argument("<notebook>", "an .ipynb file; its folder is the workspace", toPath)
  .requiredOption("--out <dir>", "where to write them", toPath)
  .option("--runtime <path>", "the Python or R to enable (default: the newest found)", toProgram)
  .option("--force", "replace files there that it did not write")
  .action(async (notebook: string, flags: { out: string; runtime?: string; force?: boolean }) => {
    // The demo's own handlers clean up before the process ends.
    const spinner = process.stderr.isTTY ? yoctoSpinner({ handleSignals: false }) : undefined;
    const notices: string[] = [];
    const { paths, runtime, ran, failed, warnings } = await inTemporaryFolder((root) =>
      runNotebookFile(notebook, flags.out, {
        ...{ ...flags, root, signal, plotlyScript },
        onWarning: (text) => notices.push(text),
        onProgress({ done, total }) {
          if (spinner) spinner.start().text = `Cell ${done + 1} of ${total}`;
          else console.error(`Cell ${done + 1} of ${total}`);
        },
      }),
    ).finally(() => spinner?.stop());
    for (const warning of [...warnings, ...notices]) console.error(`Warning: ${warning}`);
    const failures = failed.map((number) => `[${number}]`).join(" ") || "none";
    console.error(`Code cells run on ${runtime}: ${ran}. Failed: ${failures}`);
    console.log(paths.join("\n"));
  });

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const failure = asFailure(error);
    if (!failure) throw error;
    console.error(`demo: ${failure.code}: ${failure.error}`);
    process.exitCode = 1;
  }
}
if (signal.aborted) process.exitCode = INTERRUPTED;
