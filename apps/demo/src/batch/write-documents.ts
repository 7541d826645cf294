import { basename, join } from "node:path";
import type { Demo } from "../demo.ts";
import { describeWarning } from "../session/cells.ts";
import { exportBranch } from "../session/documents.ts";
import type { Session } from "../session/session.ts";
import { streamTrajectory } from "../session/trajectory.ts";
import { writeWhole } from "../write-whole.ts";

export interface Output {
  out: string;
  say(text: string): void;
}

/** Writes each format under the name given for it, or else its own, and then the trajectory. */
export async function writeDocuments(
  { runtimes }: Demo,
  session: Session,
  names: Record<string, string | null>,
  { out, say }: Output,
): Promise<string[]> {
  const paths: string[] = [];
  for (const [format, name] of Object.entries(names)) {
    const stream = await exportBranch(session, runtimes.registry, format);
    const path = join(out, name ?? stream.filename);
    await writeWhole(path, stream);
    paths.push(path);
    for (const warning of stream.descriptor().warnings)
      say(`Warning: ${basename(path)}: ${describeWarning(warning)}`);
  }
  const trajectory = join(out, "trajectory.json");
  await writeWhole(trajectory, await streamTrajectory(session));
  return [...paths, trajectory];
}
