import {
  type Finding,
  type Trajectory,
  type TrajectoryStats,
  trajectoryStats,
  validateTrajectory,
  type Warning,
} from "@benchwork/atif-export";

export interface TrajectoryView {
  /** `session`, `ATIF file`, or the kind of log that was imported. */
  source: string;
  /** Absent when the document is too broken to read. */
  trajectory?: Trajectory;
  stats?: TrajectoryStats;
  findings: readonly Finding[];
  warnings: Warning[];
}

export function viewTrajectory(
  document: Trajectory,
  source: string,
  warnings: Warning[] = [],
): TrajectoryView {
  const { trajectory, findings } = validateTrajectory(document, { strict: true });
  const stats = trajectory && trajectoryStats(trajectory);
  return { source, trajectory, stats, findings, warnings };
}
