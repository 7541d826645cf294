import {
  type Cell,
  type ExportStream,
  type HistoryStore,
  streamHistory,
} from "@benchwork/notebook-export";
import type { EnvPackage, Registry } from "@benchwork/runtime-registry";
import { plotlyScript } from "../plotly.ts";
import { type CellOutcome, outcomeOf, type StoredCell } from "../store/records.ts";
import { packageGap } from "./kernels.ts";
import { updatersAmong, withUpdates } from "./outputs.ts";
import { type Session, shownCells } from "./session.ts";

const EXPORT_STATUS: Record<CellOutcome | "unknown", Cell["status"]> = {
  ok: "ok",
  error: "error",
  crashed: "crashed",
  running: "interrupted",
  interrupted: "interrupted",
  timeout: "interrupted",
  cancelled: "interrupted",
  skipped: null,
  unknown: null,
};

type ExportCell = Cell & { stored: StoredCell };

/** One branch as a notebook, a report or a bundle. Outputs are read one cell at a time. */
export async function exportBranch(
  session: Session,
  registry: Pick<Registry, "packages">,
  format: string,
  branchId: string = session.branchId,
): Promise<ExportStream> {
  const { store, workspace } = session;
  await session.backlog.flush();
  const updaters = await updatersAmong(store.cells, await shownCells(store, branchId));
  return streamHistory(historyOf(session), {
    format,
    branchId,
    producer: { namespace: "benchwork", name: "Benchwork" },
    plotlyScript,
    loadOutputs: async ({ stored }) =>
      withUpdates(store.cells, stored, await store.cells.outputs(stored.revision), updaters),
    report: true,
    packages: format.toLowerCase() === "bundle" ? await packagesOf(session, registry) : undefined,
    async loadInput({ name, versionId }) {
      // A file that has changed since is not what was cited.
      if ((await workspace.version(name).catch(() => undefined)) !== versionId) return undefined;
      const file = await workspace.open(name);
      return file.readFile().finally(() => file.close());
    },
  });
}

/** notebook-export's store interface over SQL. */
function historyOf({ store, settings }: Session): HistoryStore<ExportCell> {
  return {
    sessionId: store.sessionId,
    jupyterMetadata: settings.jupyterMetadata,
    getBranch: async (id) => (await store.branches()).find((branch) => branch.id === id),
    getCheckpoint: async (id) => (await store.checkpoints(id))[0],
    listMessages: (branchId) => store.messages(branchId),
    async listCells(branchId) {
      const cells = await store.cells.list({ branchId });
      return cells.filter((cell) => cell.outcome !== "running").map(toExportCell);
    },
  };
}

function toExportCell(stored: StoredCell): ExportCell {
  const { branchId, revision, cellType, language, code, kernelId } = stored;
  return {
    stored,
    id: stored.jupyterId ?? `cell-${revision}`,
    branchId,
    revision,
    index: stored.number,
    cellType,
    // Without a language, a note that was written here goes into both notebooks.
    language: cellType === "code" || stored.jupyterId ? language : null,
    code,
    status: cellType === "code" ? EXPORT_STATUS[outcomeOf(stored)] : null,
    origin: stored.agent ? "agent" : "user",
    kernelId,
    createdAt: Math.floor(stored.createdAt / 1000),
    jupyterAttachments: stored.jupyterAttachments,
    jupyterMetadata: stored.jupyterMetadata,
  };
}

/** A list that cannot be had is left empty, under a key that gives the reason. */
async function packagesOf(
  { kernels }: Session,
  registry: Pick<Registry, "packages">,
): Promise<Record<string, EnvPackage[]>> {
  const lists = Object.values(await kernels.runtimes.bindings()).map(async (binding) => {
    const gap = packageGap(binding);
    return gap
      ? [`${binding.language} (not listed: ${gap})`, []]
      : [binding.language, await registry.packages(binding.runtimeId)];
  });
  return Object.fromEntries(await Promise.all(lists));
}
