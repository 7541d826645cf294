import * as z from "zod";
import { analyze } from "../analysis/analyze.ts";
import { check } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { NAME_CLASSES, type NameClass, nameClassSchema, pickNameClass } from "../names/classes.ts";
import { wordList } from "../names/rules.ts";
import { listRuns } from "../runs/read.ts";
import type { Clock } from "../runs/time.ts";
import { buildRun, storeRun } from "../runs/write.ts";
import { STARTER_NAMES, STARTER_OPTIONS, starterCorpus } from "../starters/starters.ts";
import { toStorage } from "../storage/directory.ts";
import type { WorkbenchStorage } from "../storage/storage.ts";
import { measureReach } from "../walk/reach.ts";
import { packageResults } from "./archive.ts";
import { openRun } from "./open-run.ts";
import {
  combinePatch,
  namesFromRun,
  STARTER_SOURCE,
  selectPatch,
  walkPatch,
} from "./operations.ts";
import { comparePatches, Patch, rebuildReachCache } from "./patch.ts";
import {
  type Checked,
  holderRequest,
  optionsOf,
  type PatchName,
  patchRequest,
  type WorkbenchRequest as Request,
  requestSchemas,
  type WorkbenchRoute,
} from "./requests.ts";
import type { WorkbenchResponse } from "./responses.ts";
import { Sessions } from "./sessions.ts";

export interface CreateWorkbenchOptions {
  /** Where sessions, results and packages go. A string is a directory. */
  storage: WorkbenchStorage | string;
  /** The folder of runs. Default: `storage`. */
  runs?: WorkbenchStorage | string;
  /** A patch's own folder of runs, in place of `runs`. */
  patchRuns?: Partial<Record<PatchName, WorkbenchStorage | string>>;
  /** Added to the built-in classes, or in place of those with the same name. */
  nameClasses?: Record<string, z.input<typeof nameClassSchema>>;
  /** Ordinary words, which `names` leaves out. The starters have their own such lists. */
  dictionary?: Iterable<string>;
  /** Milliseconds since 1970. Default `Date.now`. */
  now?: Clock;
}

type Answer<Route extends WorkbenchRoute> = Promise<WorkbenchResponse<Route>>;

function parse<Route extends WorkbenchRoute>(route: Route, request: unknown): Checked<Route> {
  return check(requestSchemas[route], request, route) as Checked<Route>;
}

export function createWorkbench(options: CreateWorkbenchOptions): Workbench {
  return new Workbench(options);
}

/**
 * Two corpora side by side. Each method is one route, with that route's fields, and checks the
 * lock, the patch, readiness and then the parameters.
 */
export class Workbench {
  readonly #storage: WorkbenchStorage;
  readonly #runs: WorkbenchStorage;
  readonly #patches: Record<PatchName, Patch>;
  readonly #classes: Record<string, NameClass>;
  readonly #dictionary: readonly string[];
  readonly #sessions: Sessions;
  readonly #now: Clock;

  constructor({
    storage,
    runs = storage,
    patchRuns,
    nameClasses = {},
    dictionary = [],
    now = Date.now,
  }: CreateWorkbenchOptions) {
    const patch = (name: PatchName): Patch => new Patch(name, toStorage(patchRuns?.[name] ?? runs));
    const custom = check(z.record(z.string(), nameClassSchema), nameClasses, "nameClasses");
    this.#storage = toStorage(storage);
    this.#runs = toStorage(runs);
    this.#patches = { a: patch("a"), b: patch("b") };
    this.#classes = { ...NAME_CLASSES, ...custom };
    this.#dictionary = check(wordList, dictionary, "dictionary");
    this.#sessions = new Sessions(this.#storage, this.#patches, now);
    this.#now = now;
  }

  /** Builds a run for each starter corpus that the common folder lacks. */
  async addStarterRuns(): Promise<void> {
    const present = (await listRuns(this.#runs)).filter(({ status }) => status === "completed");
    for (const label of STARTER_NAMES.toReversed()) {
      const sourcePath = STARTER_SOURCE + label;
      if (present.some((run) => run.source_path === sourcePath)) continue;
      const options = { ...STARTER_OPTIONS, label, sourcePath, now: this.#now };
      await storeRun(this.#runs, () => starterCorpus(label), options);
    }
  }

  /** Resolves once each load that has started is ready, has failed or was replaced by a later one. */
  async settled(): Promise<void> {
    await Promise.all([this.#patches.a.settled, this.#patches.b.settled]);
  }

  async runs(request: Request<"runs"> = {}): Answer<"runs"> {
    return { runs: await listRuns(this.#runsOf(parse("runs", request).patch)) };
  }

  async buildRun(request: Request<"build-run">): Answer<"build-run"> {
    const checked = parse("build-run", request);
    const { text, ...options } = optionsOf(checked);
    return buildRun(this.#runsOf(checked.patch), text, { ...options, now: this.#now });
  }

  /** Resolves once the run is read. A run that cannot be read leaves the patch as it was. */
  async loadCorpus(request: Request<"load-corpus">): Answer<"load-corpus"> {
    const patch = this.#guardedPatch(request);
    const { run_id } = parse("load-corpus", request);
    const install = patch.reserve();
    const run = await openRun(patch.runs, run_id);
    // A session may have been locked while the run was being read.
    this.#guard(request);
    if (install(run)) this.#sessions.detach();
    return {
      patch: patch.name,
      run_id,
      corpus_type: run.manifest.extractor,
      syllable_count: run.corpus.syllables.length,
      source: run.source,
      status: "loading",
    };
  }

  async stats(): Answer<"stats"> {
    const { a, b } = this.#patches;
    return {
      patch_a: a.stats(),
      patch_b: b.stats(),
      patch_comparison: comparePatches(a, b),
      active_session_id: this.#sessions.activeId,
    };
  }

  async walk(request: Request<"walk"> = {}): Answer<"walk"> {
    return walkPatch(this.#guardedPatch(request).ready(), parse("walk", request), this.#storage);
  }

  async reachSyllables(request: Request<"reach-syllables">): Answer<"reach-syllables"> {
    const { reaches } = this.#patch(request).ready();
    const { profile } = parse("reach-syllables", request);
    const { reach, total, unique_reachable, syllables } = reaches[profile];
    return { profile, reach, total, unique_reachable, syllables: structuredClone(syllables) };
  }

  async reach(request: Request<"reach"> = {}): Answer<"reach"> {
    const { run } = this.#patch(request).ready();
    const checked = parse("reach", request);
    const { syllables: _, ...figures } = measureReach(run.corpus, {
      ...optionsOf(checked),
      top: 0,
    });
    return { patch: checked.patch, ...figures };
  }

  async combine(request: Request<"combine"> = {}): Answer<"combine"> {
    const patch = this.#guardedPatch(request);
    const load = (request.profile ?? "flat") === "flat" ? patch.loaded() : patch.ready();
    return combinePatch(load, parse("combine", request), this.#storage);
  }

  async select(request: Request<"select"> = {}): Answer<"select"> {
    const { name, load } = this.#guardedPatch(request);
    if (!load?.results.candidates) {
      throw new SyllableWalkerError("no_results", `patch ${name} has no candidates; combine first`);
    }
    const checked = parse("select", request);
    const nameClass = pickNameClass(this.#classes, checked.name_class);
    return selectPatch(load, checked, nameClass, this.#storage);
  }

  async names(request: Request<"names"> = {}): Answer<"names"> {
    const patch = this.#patch(request);
    const loaded = request.run_id ? undefined : patch.loaded().run;
    const checked = parse("names", request);
    const run = loaded ?? (await openRun(patch.runs, checked.run_id ?? ""));
    const nameClass = checked.name_class
      ? pickNameClass(this.#classes, checked.name_class)
      : undefined;
    return namesFromRun(run, checked, nameClass, this.#dictionary);
  }

  async export(request: Request<"export"> = {}): Answer<"export"> {
    const { name: patch, load } = this.#patch(request);
    const names = load?.results.selections?.data.map(({ name }) => name) ?? [];
    if (names.length > 0) return { patch, count: names.length, names };
    const message = `patch ${patch} has no selected names; select first`;
    throw new SyllableWalkerError("no_results", message);
  }

  async package(request: Request<"package"> = {}): Answer<"package"> {
    this.#guard(request);
    return packageResults(this.#patches, parse("package", request), this.#storage, this.#now());
  }

  async analysis(request: Request<"analysis"> = {}): Answer<"analysis"> {
    const patch = this.#patch(request);
    return { patch: patch.name, analysis: analyze(patch.loaded().run.corpus).summary };
  }

  async nameClasses(): Answer<"name-classes"> {
    const entries = Object.entries(this.#classes);
    return { classes: entries.map(([name, { features: _, ...shown }]) => ({ name, ...shown })) };
  }

  async rebuildReachCache(
    request: Request<"rebuild-reach-cache"> = {},
  ): Answer<"rebuild-reach-cache"> {
    const load = this.#guardedPatch(request).ready();
    const loadedId = load.run.manifest.run_id;
    const { patch, run_id = loadedId } = parse("rebuild-reach-cache", request);
    if (run_id !== loadedId) {
      const message = `patch ${patch} holds the run ${loadedId}, not ${run_id}`;
      throw new SyllableWalkerError("invalid_option", message);
    }
    const { seal, verdict } = await rebuildReachCache(load);
    return {
      patch,
      run_id,
      status: "rebuilt",
      ipc_input_hash: seal.input_hash,
      ipc_output_hash: seal.output_hash,
      verification_status: verdict.status,
      verification_reason: verdict.reason,
    };
  }

  async saveSession(request: Request<"save-session"> = {}): Answer<"save-session"> {
    this.#guard(request);
    return this.#sessions.save(parse("save-session", request));
  }

  async sessions(): Answer<"sessions"> {
    return { sessions: await this.#sessions.list() };
  }

  async loadSession(request: Request<"load-session">): Answer<"load-session"> {
    return this.#sessions.load(parse("load-session", request));
  }

  async heartbeatLock(
    request: Request<"session-lock/heartbeat">,
  ): Answer<"session-lock/heartbeat"> {
    const { session_id, lock_holder_id } = parse("session-lock/heartbeat", request);
    return this.#sessions.heartbeat(session_id, lock_holder_id);
  }

  async releaseLock(request: Request<"session-lock/release">): Answer<"session-lock/release"> {
    const { session_id, lock_holder_id } = parse("session-lock/release", request);
    return this.#sessions.release(session_id, lock_holder_id);
  }

  #guard(request: unknown): void {
    this.#sessions.guard(check(holderRequest, request, "request").lock_holder_id);
  }

  #patch(request: unknown): Patch {
    return this.#patches[check(patchRequest, request, "request").patch];
  }

  #guardedPatch(request: unknown): Patch {
    this.#guard(request);
    return this.#patch(request);
  }

  #runsOf(patch: PatchName | undefined): WorkbenchStorage {
    return patch ? this.#patches[patch].runs : this.#runs;
  }
}
