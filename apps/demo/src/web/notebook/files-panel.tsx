import { type ReactNode, useState } from "react";
import { DemoError } from "../../errors.ts";
import { MAX_UPLOAD_BYTES } from "../../limits.ts";
import { checkUploadSize, sessionApi } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Failure, Loading } from "../ui/feedback.tsx";
import { FilePicker } from "../ui/file-picker.tsx";
import { FileList } from "./file-list.tsx";

export function FilesPanel({ id }: { id: string }): ReactNode {
  const param = { id };
  const { mutate, error, isPending } = useAction();
  const [clashes, setClashes] = useState<File[]>([]);
  const [clash] = clashes;
  const nextClash = (): void => setClashes((all) => all.filter((file) => file !== clash));

  const upload = (chosen: File[], replace = false): void =>
    mutate(async () => {
      if (replace) nextClash();
      const failures: string[] = [];
      for (const file of chosen) {
        try {
          const query = { name: file.name, replace: String(replace) };
          await sessionApi.files.$put({ param, query }, { init: { body: checkUploadSize(file) } });
        } catch (failure) {
          if (!(failure instanceof DemoError)) throw failure;
          if (failure.code === "file_exists") setClashes((all) => [...all, file]);
          else failures.push(`${file.name}: ${failure.message}`);
        }
      }
      if (failures.length > 0) throw new Error(failures.join("\n"));
    });

  return (
    <section className="card stack" aria-label="Files">
      <h2>Files</h2>
      <FileList id={id} />
      <FilePicker multiple onFiles={upload}>
        Drop or choose files, up to {MAX_UPLOAD_BYTES / 2 ** 20} MiB
      </FilePicker>
      <p className="muted small">
        Citing pins a file's SHA-256 under the report's inputs, and puts it in the bundle unless it
        has changed since.
      </p>
      {isPending && <Loading>Saving…</Loading>}
      <Failure error={error} />
      {clash && (
        <Dialog
          key={clash.name}
          title="Replace the file?"
          onClose={nextClash}
          confirm={{ Replace: () => upload([clash], true) }}
        >
          <p>
            The workspace already has <code>{clash.name}</code>. Its present content will be lost.
          </p>
        </Dialog>
      )}
    </section>
  );
}
