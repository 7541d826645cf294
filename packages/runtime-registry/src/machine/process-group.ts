import { type ChildProcess, execFile, type SpawnOptions, spawn } from "node:child_process";
import { constants } from "node:os";
import { join } from "node:path";
import { attempt } from "../errors.ts";

const WINDOWS = process.platform === "win32";

/**
 * Starts a program as the leader of a new process group, so that a signal reaches whatever it
 * starts. The group ends with its leader.
 */
export function spawnGroup(command: string, args: string[], options: SpawnOptions): ChildProcess {
  const child = spawn(command, args, { ...options, detached: !WINDOWS, windowsHide: true });
  if (!WINDOWS) child.once("exit", () => sendToGroup(child, "SIGKILL"));
  return child;
}

/** Windows has no signals for a group, so there both end the process tree. */
export function signalGroup(child: ChildProcess, signal: "SIGINT" | "SIGKILL"): void {
  // After the exit, the id may belong to someone else.
  if (child.exitCode !== null || child.signalCode !== null) return;
  if (!WINDOWS) {
    sendToGroup(child, signal);
    return;
  }
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  execFile(taskkill, ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true }, () =>
    child.kill(),
  );
}

export function sendToGroup({ pid }: { pid?: number }, signal: NodeJS.Signals): void {
  // The group may have gone already.
  if (pid !== undefined) attempt(() => process.kill(-pid, signal));
}

/**
 * Kills the group when this process ends, by whatever means. A busy interpreter cannot watch for
 * that itself, so a shell waits on a pipe that only we hold. On Windows, Node's job object does it.
 */
export function tieToHost(child: ChildProcess): void {
  if (WINDOWS || child.pid === undefined) return;
  const watchdog = spawn(
    "/bin/sh",
    ["-c", 'read -r _; kill -s KILL -- "-$1"', "watchdog", String(child.pid)],
    {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
      env: {},
      cwd: "/",
    },
  );
  watchdog.once("error", () => signalGroup(child, "SIGKILL"));
  child.once("exit", () => watchdog.kill("SIGKILL"));
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Set when the program could not be started at all. */
  error?: Error;
}

/** Resolves after the exit and the last output, even if a daemon that left the group holds a pipe. */
export function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve({ code: null, signal: null, error }));
    child.once("exit", (code, signal) => {
      const cancel = setTimeout(() => {
        for (const stream of child.stdio) stream?.destroy();
      }, 1000);
      child.once("close", () => {
        clearTimeout(cancel);
        resolve({ code, signal });
      });
    });
  });
}

/** bubblewrap reports a death by signal as a shell does, as 128 plus the signal's number. */
export function withSignalNamed<T extends Exit>(exit: T): T {
  const names = Object.keys(constants.signals) as NodeJS.Signals[];
  const signal = names.find((name) => 128 + constants.signals[name] === exit.code);
  return signal ? { ...exit, code: null, signal } : exit;
}

export function describeExit({ code, signal, error }: Exit): string {
  if (error) return `could not be started (${error.message})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
