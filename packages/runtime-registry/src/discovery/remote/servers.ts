import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { after, notify } from "../../callbacks.ts";
import {
  invalidArgument,
  messageOf,
  parseArgument,
  RuntimeRegistryError,
  throwIfAborted,
} from "../../errors.ts";
import { Document } from "../../machine/document.ts";
import type { Variables } from "../../machine/machine.ts";
import type { StateStore } from "../../machine/store.ts";
import { type NotebookLanguage, notebookLanguageSchema } from "../../shapes/schemas.ts";
import type { Found, ScanOptions } from "../discover.ts";
import { describe, missingRuntime, type Runtime } from "../runtime.ts";
import { addressOf, isExposed, remoteId, serverOf } from "./address.ts";
import { isDenial, JupyterServer, ServerError, statusOf } from "./jupyter-server.ts";

export interface ServerOptions {
  /** Accept plain HTTP beyond loopback, where the token, code and results travel unencrypted. */
  allowHttp?: boolean;
  /** The environment variable that holds this server's token. Only its name is stored; `false` clears it. */
  tokenVariable?: string | false;
  /** Keep a copy of each session's workspace on the server. Default: true. */
  sync?: boolean;
  /** A larger file is not copied, and a workspace may hold eight times as much. Default: 256. */
  maxFileMiB?: number;
}

export type TokenLookup = (address: string) => string | undefined | Promise<string | undefined>;

const DEFAULT_VARIABLE = "JUPYTER_TOKEN";
const DEFAULT_MAX_FILE_MIB = 256;
const ANSWER_TIMEOUT_MS = 5000;
const LIST_WAIT_MS = 500;

const kernelspecSchema = z.object({
  name: z.string(),
  language: notebookLanguageSchema,
  title: z.string(),
});
type Kernelspec = z.infer<typeof kernelspecSchema>;

const syncSchema = z.object({
  sync: z.boolean().optional(),
  maxFileMiB: z.int("Expected a whole number of MiB").min(1).optional(),
});

const storedSchema = z.object({
  version: z.literal(1),
  servers: z.record(
    z.string(),
    syncSchema.extend({
      tokenVariable: z.string().optional(),
      kernelspecs: z.array(kernelspecSchema),
    }),
  ),
});

const answerSchema = z.object({
  kernelspecs: z.record(
    z.string(),
    z.object({
      spec: z.object({ language: z.string().catch(""), display_name: z.string().catch("") }),
    }),
  ),
});

/** The registered Jupyter servers, with the kernelspecs that each had when it last answered. */
export class Servers {
  readonly #stored: Document<z.infer<typeof storedSchema>>;
  readonly #env: Variables;
  readonly #hostToken: TokenLookup | undefined;
  readonly #onChange: () => void;
  readonly #failures = new Map<string, string>();
  readonly #asking = new Map<string, Promise<unknown>>();

  constructor(
    store: StateStore,
    env: Variables,
    hostToken: TokenLookup | undefined,
    onChange: () => void,
  ) {
    this.#stored = new Document(store, "servers", storedSchema, { version: 1, servers: {} });
    this.#env = env;
    this.#hostToken = hostToken;
    this.#onChange = onChange;
  }

  async addresses(): Promise<string[]> {
    return Object.keys((await this.#stored.read()).servers);
  }

  /** A server that is down is registered all the same, and the list says what is wrong. */
  async register(text: string, options: ServerOptions): Promise<void> {
    const { allowHttp, tokenVariable } = options;
    const address = addressOf(text);
    if (isExposed(address) && allowHttp !== true) {
      throw invalidArgument(
        `${address} is plain HTTP, so others on the network could read the token, code and results. Use https or an SSH tunnel, or allow plain HTTP for this server (allowHttp, --allow-http).`,
      );
    }
    // Strict, so that a token given here by mistake is not stored.
    if (typeof tokenVariable === "string" && !/^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(tokenVariable)) {
      throw invalidArgument(
        "Expected the name of a variable in capitals, with an underscore, such as JUPYTER_TOKEN_GPU.",
      );
    }
    const given = parseArgument(syncSchema, options);
    await this.#stored.edit(({ servers }) => {
      const earlier = servers[address];
      servers[address] = {
        kernelspecs: earlier?.kernelspecs ?? [],
        tokenVariable: (tokenVariable ?? earlier?.tokenVariable) || undefined,
        sync: given.sync ?? earlier?.sync,
        maxFileMiB: given.maxFileMiB ?? earlier?.maxFileMiB,
      };
    });
    await this.refresh(address, { registering: tokenVariable !== false });
    this.#onChange();
  }

  async unregister(address: string): Promise<void> {
    await this.#stored.edit(({ servers }) => {
      delete servers[address];
    });
    this.#failures.delete(address);
    this.#onChange();
  }

  /** Contacts nothing. */
  async byId(language: NotebookLanguage, envId: string): Promise<Runtime> {
    const address = serverOf(envId);
    const runtimes = await this.#runtimesOn(address);
    const found = runtimes?.find((each) => each.envId === envId && each.language === language);
    const problem = runtimes ? `The server has no ${envId}.` : `${address} is not registered.`;
    return found ?? missingRuntime(language, envId, problem);
  }

  /** Takes a runtime's id, or the address of a server that has just one to match. */
  async resolve(reference: string, language?: NotebookLanguage): Promise<Runtime> {
    const id = addressOf(reference);
    const address = serverOf(id);
    const matching = async (): Promise<Runtime[]> =>
      ((await this.#runtimesOn(address)) ?? []).filter(
        (each) =>
          [address, each.envId].includes(id) && each.language === (language ?? each.language),
      );
    const failure = (await matching()).length === 0 ? await this.refresh(address) : undefined;
    const [only, ...others] = await matching();
    if (!only)
      throw new RuntimeRegistryError(
        "RUNTIME_NOT_FOUND",
        failure ?? `There is no ${language ?? "Python or R"} kernelspec at ${id}.`,
      );
    if (others.length === 0) return only;
    const ids = [only, ...others].map(({ envId }) => envId).join(", ");
    throw invalidArgument(`${address} has several kernelspecs. Name one of: ${ids}`);
  }

  /** A server that is slow or down is listed as it last answered. `verify` waits for each. */
  async list(options: ScanOptions & { verify?: boolean }): Promise<Found[]> {
    const { signal, onFound, onDiagnostic } = options;
    const lists = (await this.addresses()).map(async (address) => {
      await (options.verify ? this.refresh(address) : this.#refreshBriefly(address));
      const problem = this.#failures.get(address);
      const runtimes = (await this.#runtimesOn(address)) ?? [];
      let message = problem;
      if (this.#asking.has(address)) message ??= `${address} has not answered yet.`;
      if (runtimes.length === 0) message ??= `${address} has no Python or R kernelspec.`;
      if (message) notify(onDiagnostic, { source: address, message });
      return runtimes.map((runtime) => ({ runtime: { ...runtime, problem }, aliases: [] }));
    });
    const found = (await Promise.all(lists)).flat();
    throwIfAborted(signal);
    for (const { runtime } of found) notify(onFound, describe(runtime));
    return found;
  }

  async connect(address: string): Promise<JupyterServer> {
    const server = (await this.#stored.read()).servers[address];
    if (!server)
      throw new RuntimeRegistryError("RUNTIME_NOT_FOUND", `${address} is not registered.`);
    return this.#client(address, server.tokenVariable);
  }

  /** The size of the largest file that is copied to or from a server. Absent if none is. */
  async maxFileBytes(address: string): Promise<number | undefined> {
    const { sync = true, maxFileMiB = DEFAULT_MAX_FILE_MIB } =
      (await this.#stored.read()).servers[address] ?? {};
    return sync ? maxFileMiB * 2 ** 20 : undefined;
  }

  /** Asks a registered server for its kernelspecs. Gives the reason if that fails. */
  async refresh(
    address: string,
    { registering = false, background = false } = {},
  ): Promise<string | undefined> {
    const { servers } = await this.#stored.read();
    const known = servers[address];
    if (!known) return `${address} is not registered.`;
    let { tokenVariable } = known;
    const ask = (): Promise<Kernelspec[]> =>
      kernelspecsOf(this.#client(address, tokenVariable), background);
    const earlier = this.#failures.get(address);
    try {
      const kernelspecs = await ask().catch(async (error) => {
        const isDenied = isDenial(error) || statusOf(error) === 302;
        if (!isDenied || (await this.#hostToken?.(address))) throw error;
        if (tokenVariable)
          throw new ServerError(`${messageOf(error)} Its token is read from ${tokenVariable}.`);
        const objection = this.#objectionToDefault(servers, registering);
        if (objection) throw new ServerError(`${messageOf(error)} ${objection}`);
        tokenVariable = DEFAULT_VARIABLE;
        return ask();
      });
      this.#failures.delete(address);
      if (
        tokenVariable !== known.tokenVariable ||
        !isDeepStrictEqual(kernelspecs, known.kernelspecs)
      ) {
        await this.#stored.edit(({ servers }) => {
          const now = servers[address];
          if (now) servers[address] = { tokenVariable, ...now, kernelspecs };
        });
        this.#onChange();
      }
    } catch (error) {
      this.#failures.set(address, messageOf(error));
    }
    const failure = this.#failures.get(address);
    if ((failure === undefined) !== (earlier === undefined)) this.#onChange();
    return failure;
  }

  /** JUPYTER_TOKEN belongs to the first server that accepts it, and is then shown to no other. */
  #objectionToDefault(
    servers: Record<string, { tokenVariable?: string }>,
    registering: boolean,
  ): string | undefined {
    const addresses = Object.keys(servers);
    const owner = addresses.find((each) => servers[each]?.tokenVariable === DEFAULT_VARIABLE);
    if (owner)
      return `${DEFAULT_VARIABLE} belongs to ${owner}. Register this server with the name of the variable that holds its token.`;
    if (!this.#env[DEFAULT_VARIABLE]) return `Set ${DEFAULT_VARIABLE}.`;
    if (registering || addresses.length === 1) return undefined;
    return `If ${DEFAULT_VARIABLE} is this server's, register the server again.`;
  }

  #client(address: string, variable: string | undefined): JupyterServer {
    const token = async (): Promise<string | undefined> =>
      (await this.#hostToken?.(address)) || (variable && this.#env[variable]);
    return new JupyterServer(address, token);
  }

  /** Lists that overlap share one request, and one wait for it. */
  #refreshBriefly(address: string): Promise<unknown> {
    const waiting =
      this.#asking.get(address) ??
      new Promise<void>((resolve) => {
        const cancel = after(LIST_WAIT_MS, resolve);
        const done = (): void => {
          this.#asking.delete(address);
          cancel();
          resolve();
        };
        this.refresh(address, { background: true }).then(done, done);
      });
    this.#asking.set(address, waiting);
    return waiting;
  }

  async #runtimesOn(address: string): Promise<Runtime[] | undefined> {
    const { servers } = await this.#stored.read();
    return servers[address]?.kernelspecs.map(({ name, language, title }) => ({
      language,
      kind: "remote",
      provenance: "user-own",
      envId: remoteId(address, name),
      interpreterPath: remoteId(address, name),
      name,
      label: `${title} on ${address.replace(/^\w+:\/\//, "")}`,
    }));
  }
}

async function kernelspecsOf(server: JupyterServer, background: boolean): Promise<Kernelspec[]> {
  const options = { timeoutMs: ANSWER_TIMEOUT_MS, background };
  const { kernelspecs } = await server.request("GET", "kernelspecs", answerSchema, options);
  return Object.entries(kernelspecs)
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([name, { spec }]) => {
      const language = /^(python|r)\d?$/.exec(spec.language.toLowerCase())?.[1];
      const title = spec.display_name || name;
      return kernelspecSchema.safeParse({ name, language, title }).data ?? [];
    });
}
