import {
  AtifExportError,
  type Finding,
  type Trajectory,
  type TrajectoryStats,
  trajectoryStats,
  validateJson,
  validateTrajectory,
  type Warning,
} from "@benchwork/atif-export";
import { importLog } from "@benchwork/atif-export/import";

const MAX_LISTED = 200;

export interface TrajectoryView {
  /** `ATIF`, or the kind of log that was imported. */
  source: string;
  /** Absent when the document is too broken to read. */
  trajectory?: Trajectory;
  stats?: TrajectoryStats;
  findings: Finding[];
  findingCount: number;
  warnings: Warning[];
}

export function viewTrajectory(
  { trajectory, warnings }: { trajectory: Trajectory; warnings: Warning[] },
  source: string,
): TrajectoryView {
  return toView(validateTrajectory(trajectory, { strict: true }), source, warnings);
}

/** Reads an agent log of any known kind, or else an ATIF document. */
export async function viewFile(bytes: Uint8Array): Promise<TrajectoryView> {
  try {
    const imported = await importLog(bytes);
    if (imported.format !== "atif") return viewTrajectory(imported, `${imported.format} log`);
  } catch (error) {
    if (
      !(
        error instanceof AtifExportError && /^(?:unknown_format|invalid_document)$/.test(error.code)
      )
    )
      throw error;
    const checked = await validateJson(bytes, { strict: true }).catch(() => Promise.reject(error));
    return toView(checked, "ATIF file", []);
  }
  return toView(await validateJson(bytes, { strict: true }), "ATIF file", []);
}

function toView(
  { trajectory, findings }: Pick<TrajectoryView, "trajectory" | "findings">,
  source: string,
  warnings: Warning[],
): TrajectoryView {
  return {
    source,
    trajectory,
    stats: trajectory && trajectoryStats(trajectory),
    findings: findings.slice(0, MAX_LISTED),
    findingCount: findings.length,
    warnings,
  };
}
