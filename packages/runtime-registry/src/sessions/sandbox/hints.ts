import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { contains } from "../../machine/machine.ts";
import { orNone } from "../../machine/process-tree.ts";
import { SYSTEM_FOLDERS, temporaryFolders } from "../../machine/sandbox.ts";
import type { JupyterOutput } from "../../shapes/jupyter.ts";
import type { CellSandbox } from "./cell-sandbox.ts";

const MAX_TEXT = 16_000;
const MAX_HINTS = 5;
const REFUSED =
  /Permission denied|No such file|does not exist|cannot open|not found|resource busy/i;
const OFFLINE = /Network is unreachable|failure in name resolution|Could not resolve host/i;

/** The words of a text that are written like parts of a path. */
const namesIn = (text: string): Set<string> =>
  new Set([
    ...(text.match(/(?<=['"‘/])[^'"’/\n]{1,255}/g) ?? []),
    ...(text.match(/(?<![^\s'"/:])[^\s'"/:]{1,255}(?=[/:])/g) ?? []),
  ]);

/** Where a cell has met the sandbox's walls, says which, and how the user opens them. */
export function hintsFor(sandbox: CellSandbox, code: string, outputs: JupyterOutput[]): string[] {
  const { hiddenFiles = [], hidden, readable, writable, network } = sandbox.plan;
  const said = outputs
    .map((each) => ("text" in each ? each.text : "evalue" in each ? each.evalue : ""))
    .map((text) => text.slice(-MAX_TEXT))
    .join("\n")
    .slice(-MAX_TEXT);
  const complaints = said.split("\n").filter((line) => REFUSED.test(line));
  const refused = namesIn(complaints.join("\n"));
  // python-dotenv passes over a file that it cannot read.
  if (/load_dotenv\(|dotenv_values\(/.test(code)) refused.add(".env");
  // A search of a folder that is absent finds nothing, and raises no error.
  const used = new Set([...refused, ...namesIn(code.slice(0, MAX_TEXT))]);
  const secret = [...hiddenFiles, ...hidden.filter((path) => basename(path) === ".ssh")];
  const isShown = (path: string): boolean =>
    [...SYSTEM_FOLDERS, ...readable, ...writable].some((top) => contains(top, path));
  const hints = [
    ...secret
      .filter((path) => refused.has(basename(path)))
      .map(
        (path) =>
          `${sandbox.nameOf(path)} is hidden, since it may hold credentials. The user can allow it with --allow-read ${path}`,
      ),
    ...sandbox.links
      .filter((link) => used.has(basename(link)))
      .flatMap((link) =>
        orNone(() => [realpathSync(link)])
          .filter((real) => !isShown(real))
          .map(
            (real) =>
              `${sandbox.nameOf(link)} is a link that leads out of the workspace. The user can allow it with --allow-read ${real}`,
          ),
      ),
  ].slice(0, MAX_HINTS);
  if (/Read-only file system/.test(said)) {
    hints.push(
      `Cells can write only in ${writable.join(", ")}, apart from environments, .git and tools' settings, and for the kernel's life in ${temporaryFolders(sandbox.plan)[0]}. The user can allow more with --allow-write PATH`,
    );
  }
  if (!network && OFFLINE.test(said))
    hints.push("Cells have no network. The user can allow it with --allow-network");
  return hints;
}
