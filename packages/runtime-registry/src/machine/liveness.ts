import { readdir, readFile } from "node:fs/promises";
import { systemCodeOf } from "../errors.ts";

/** Enough to tell a process from a later one with the same id, where /proc exists. */
export interface ProcessIdentity {
  pid: number;
  startToken?: string;
  bootId?: string;
}

const readProc = (file: string): Promise<string | undefined> =>
  readFile(`/proc/${file}`, "utf8").catch(() => undefined);

export async function currentBootId(): Promise<string | undefined> {
  return (await readProc("sys/kernel/random/boot_id"))?.trim();
}

async function statusOf(
  pid: number | string,
): Promise<{ running: boolean; group: number; startToken?: string } | undefined> {
  const stat = await readProc(`${pid}/stat`);
  if (stat === undefined) return undefined;
  // The command's name comes before this bracket, and may hold spaces and brackets of its own.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // Where nothing reaps orphans, as in many containers, the dead stay listed as zombies.
  return {
    running: fields[0] !== "Z" && fields[0] !== "X",
    group: Number(fields[2]),
    startToken: fields[19],
  };
}

export async function identify(pid: number): Promise<ProcessIdentity> {
  const [status, bootId] = await Promise.all([statusOf(pid), currentBootId()]);
  return { pid, startToken: status?.startToken, bootId };
}

export async function isEarlierBoot(bootId: string | undefined): Promise<boolean> {
  const current = await currentBootId();
  return bootId !== undefined && current !== undefined && bootId !== current;
}

/** Signal 0 delivers nothing; it only asks whether the target exists. */
function exists(target: number): boolean {
  try {
    return process.kill(target, 0);
  } catch (error) {
    return systemCodeOf(error) !== "ESRCH";
  }
}

/** False only when it is certain that the process, or its whole group, has ended. */
export async function mayBeAlive(
  { pid, startToken, bootId }: ProcessIdentity,
  extent: "process" | "group",
): Promise<boolean> {
  const wholeGroup = extent === "group" && process.platform !== "win32";
  if ((await isEarlierBoot(bootId)) || !exists(wholeGroup ? -pid : pid)) return false;
  const leader = await statusOf(pid);
  // Another process has the id now, which cannot happen while the old group has a member left.
  if (leader && startToken !== undefined && leader.startToken !== startToken) return false;
  if (!wholeGroup) return leader?.running ?? true;

  const members = [];
  for (const entry of await readdir("/proc").catch(() => [])) {
    const status = /^\d+$/.test(entry) ? await statusOf(entry) : undefined;
    if (status?.group === pid) members.push(status);
  }
  return members.length === 0 ? exists(-pid) : members.some(({ running }) => running);
}
