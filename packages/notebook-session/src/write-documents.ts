import type { ExportOptions } from "./documents/export.ts";
import { type FolderOptions, writeFolder } from "./documents/folder.ts";
import { describeWarning } from "./live/notebook-file.ts";
import type { Notebook } from "./notebook.ts";

export interface WriteOptions extends FolderOptions, Pick<ExportOptions, "plotlyScript"> {
  onWarning?(text: string): void;
}

/** Writes the branch in each format, under the name given for it, and then the trajectory. */
export async function writeDocuments(
  notebook: Notebook,
  folder: string,
  names: Record<string, string>,
  options: WriteOptions = {},
): Promise<string[]> {
  const { mask, plotlyScript, onWarning } = options;
  const streams = await Promise.all(
    Object.entries(names).map(
      async ([format, name]) =>
        [name, await notebook.export({ format, mask, plotlyScript })] as const,
    ),
  );
  const paths = await writeFolder(notebook.history, folder, Object.fromEntries(streams), options);
  for (const [name, stream] of streams) {
    const { warnings, masked } = stream.descriptor();
    for (const warning of warnings) onWarning?.(`${name}: ${describeWarning(warning)}`);
    if (masked > 0) onWarning?.(`${name}: credentials masked: ${masked}`);
  }
  return paths;
}
