import { type ReactNode, useState } from "react";
import { DemoError } from "../../errors.ts";
import { MAX_UPLOAD_BYTES } from "../../limits.ts";
import { checkUploadSize } from "../api.ts";
import { useProgress, useSession } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";
import { type NamedFile, TreePicker } from "../ui/tree-picker.tsx";
import { FileList } from "./file-list.tsx";

export function FilesPanel(): ReactNode {
  const { sessionApi } = useSession();
  const { mutate, error, isPending } = useAction();
  const isRunning = useProgress().cell !== undefined;
  const [clashes, setClashes] = useState<NamedFile[]>([]);
  const [clash] = clashes;
  const settle = (files: NamedFile[]): void =>
    setClashes((all) => all.filter((file) => !files.includes(file)));

  const upload = (chosen: NamedFile[] | Promise<NamedFile[]>, replace = false): void =>
    mutate(async () => {
      const failures: string[] = [];
      for (const { name, file } of await chosen) {
        try {
          const query = { name, replace: String(replace) };
          await sessionApi.files.$put({ query }, { init: { body: checkUploadSize(file) } });
        } catch (failure) {
          if (!(failure instanceof DemoError)) throw failure;
          if (failure.code === "file_exists") setClashes((all) => [...all, { name, file }]);
          else failures.push(`${name}: ${failure.message}`);
        }
      }
      if (failures.length > 0) throw new Error(failures.join("\n"));
    });
  const replace = (files: NamedFile[]): void => {
    settle(files);
    upload(files, true);
  };

  return (
    <section className="card stack" aria-label="Files">
      <h2>Files</h2>
      <FileList />
      <TreePicker onFiles={upload}>
        Drop or choose files, up to {MAX_UPLOAD_BYTES / 2 ** 20} MiB
      </TreePicker>
      {isPending && <Loading>{isRunning ? "Waiting for the running cell…" : "Saving…"}</Loading>}
      <Failure error={error} />
      {clash && !isPending && (
        <Dialog
          key={clash.name}
          title="Replace the file?"
          onClose={() => settle([clash])}
          confirm={{
            ...(clashes.length > 1 && {
              [`Replace all ${clashes.length}`]: () => replace(clashes),
            }),
            Replace: () => replace([clash]),
          }}
        >
          <p>
            The workspace already has <code>{clash.name}</code>. Its present content will be lost.
          </p>
        </Dialog>
      )}
    </section>
  );
}
