import yoctoSpinner from "yocto-spinner";

export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}

/** Prints `value` as JSON if that was asked for, and otherwise the lines. */
export function print(
  flags: { json?: boolean },
  value: unknown,
  lines: () => readonly string[],
): void {
  printLines(flags.json ? [JSON.stringify(value, null, 2)] : lines());
}

export function table(rows: readonly (readonly (string | number)[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, String(cell).length);
    });
  }
  return rows.map((row) =>
    row
      .map((cell, column) => String(cell).padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function note(message: string): void {
  process.stderr.write(`syllable-walker: ${message}\n`);
}

/** Notes each of these flags that was given. It is no error, so that working scripts keep working. */
export function noteIgnored(flags: Record<string, unknown>, reason: string): void {
  for (const [name, value] of Object.entries(flags)) {
    const flag = `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    if (value !== undefined) note(`${flag} is ignored, because ${reason}`);
  }
}

export function reportFailure(code: string, message: string): void {
  note(`${code}: ${message}`);
  process.exitCode = 1;
}

/** Shown from the start, since the work is mostly synchronous and would block a timer. */
export async function withProgress<Result>(
  text: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const spinner = process.stderr.isTTY ? yoctoSpinner({ text }).start() : undefined;
  try {
    return await work();
  } finally {
    spinner?.stop();
  }
}
