import type { Reporter, TestModule } from "vitest/node";

/** Skips that no set-up script can prevent: they wait for an API endpoint or for private data. */
function isExcused(reason: string): boolean {
  return (
    reason.startsWith("opt-in") ||
    (reason.includes("BENCHWORK_DATA") && !process.env.BENCHWORK_DATA)
  );
}

/** Prints why tests were skipped. With BENCHWORK_NO_SKIPS set, a skip fails the run. */
export class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    const counts = new Map<string, number>();
    for (const module of modules) {
      for (const test of module.children.allTests()) {
        const result = test.result();
        if (result.state !== "skipped") continue;
        const reason = result.note ?? "no reason given";
        counts.set(reason, (counts.get(reason) ?? 0) + 1);
      }
    }
    for (const [reason, count] of counts) {
      const fails = Boolean(process.env.BENCHWORK_NO_SKIPS) && !isExcused(reason);
      console.log(`${fails ? "FAIL: " : ""}${count} skipped: ${reason}`);
      if (fails) process.exitCode = 1;
    }
  }
}
