import { resolve } from "node:path";
import type { AtifExportError } from "../errors.ts";
import type { ImportOutcome } from "../import/import-many.ts";
import { holdsNothing } from "../import/log-reader.ts";
import type { WarningCode } from "../warnings.ts";
import { reportError, reportWarnings, withProgress } from "./io.ts";

interface Reporting {
  /** Whether the user named this file, which must then hold a message. */
  isNamed(file: string): boolean;
  json: boolean | undefined;
  /** A warning that does not bear on what the command writes. */
  quiet?: WarningCode;
  /** The full path of a file to pass over. */
  except?: string;
  onFailure?(file: string, error: AtifExportError): void;
}

/** Yields each run after its warnings. Names each file that cannot be read, and goes on. */
export async function* reported(
  outcomes: AsyncGenerator<ImportOutcome<string>, void>,
  { isNamed, json, quiet, except, onFailure }: Reporting,
): AsyncGenerator<ImportOutcome<string> & { ok: true; file: string }> {
  for (let count = 1; ; count++) {
    const { value: outcome } = await withProgress(`Reading run ${count}`, () => outcomes.next());
    if (!outcome) return;
    if (resolve(outcome.name) === except) continue;
    const file = outcome.part ? `${outcome.name}:${outcome.part}` : outcome.name;
    if (outcome.ok) {
      const warnings = outcome.warnings
        .filter(({ code }) => code !== quiet)
        .map((warning) => ({ ...warning, file: warning.file ?? file }));
      reportWarnings(warnings, json);
      yield { ...outcome, file };
    } else if (holdsNothing(outcome.error) && !isNamed(file)) {
      // Claude Code leaves a file for every session that is opened, even if nothing is said.
      const message = "Skipped this file, which holds no message.";
      reportWarnings([{ code: "record_skipped", file, message }], json);
    } else {
      reportError(outcome.error, file);
      onFailure?.(file, outcome.error);
    }
  }
}
