import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { MAX_UPLOAD_BYTES } from "../../limits.ts";
import type { NotebookView } from "../../session/session.ts";
import { ApiError, checkUploadSize, json, sessionApi } from "../api.ts";
import { bytes } from "../format.ts";
import { useAction } from "../ui/action.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Failure, Loaded, Loading } from "../ui/feedback.tsx";
import { FilePicker } from "../ui/file-picker.tsx";

export function FilesPanel({
  id,
  inputs,
}: {
  id: string;
  inputs: NotebookView["inputs"];
}): ReactNode {
  const param = { id };
  const files = useQuery({
    queryKey: [`files/${id}`],
    queryFn: () => json(sessionApi.files.$get({ param })),
  });
  const { mutate, error, isPending } = useAction();
  const [clashes, setClashes] = useState<File[]>([]);
  const [clash] = clashes;
  const nextClash = (): void => setClashes((all) => all.filter((file) => file !== clash));

  const upload = (chosen: File[], replace = false): void =>
    mutate(async () => {
      const failures: string[] = [];
      for (const file of chosen) {
        try {
          const query = { name: file.name, replace: String(replace) };
          await sessionApi.files.$put({ param, query }, { init: { body: checkUploadSize(file) } });
        } catch (failure) {
          if (!(failure instanceof ApiError)) throw failure;
          if (failure.code === "file_exists") setClashes((all) => [...all, file]);
          else failures.push(`${file.name}: ${failure.message}`);
        }
      }
      if (failures.length > 0) throw new Error(failures.join("\n"));
    });
  const cite = (name: string): void =>
    mutate(() => sessionApi.citations.$post({ param, json: { name } }));

  return (
    <section className="card stack" aria-label="Files">
      <h2>Files</h2>
      <Loaded query={files}>
        {(list) =>
          list.length > 0 && (
            <ul className="files">
              {list.map(({ name, size }) => {
                const pin = inputs.findLast((input) => input.name === name)?.versionId;
                return (
                  <li key={name} className="row nowrap">
                    <div className="caption" title={name}>
                      <div className="clip">{name}</div>
                      <div className="clip muted small">
                        {bytes(size)}
                        {pin && ` · cited as ${pin.slice(7, 15)}`}
                      </div>
                    </div>
                    <button
                      type="button"
                      className="quiet"
                      aria-label={`Cite ${name}`}
                      onClick={() => cite(name)}
                    >
                      Cite
                    </button>
                  </li>
                );
              })}
            </ul>
          )
        }
      </Loaded>
      <FilePicker multiple onFiles={upload}>
        Drop or choose files, up to {MAX_UPLOAD_BYTES / 2 ** 20} MiB
      </FilePicker>
      <p className="muted small">Citing pins a file's SHA-256 under the report's inputs.</p>
      {isPending && <Loading>Saving…</Loading>}
      <Failure error={error} />
      {clash && (
        <Dialog
          key={clash.name}
          title="Replace the file?"
          onClose={nextClash}
          actions={
            <button
              type="button"
              className="danger"
              onClick={() => {
                nextClash();
                upload([clash], true);
              }}
            >
              Replace
            </button>
          }
        >
          <p>
            The workspace already has <code>{clash.name}</code>. Its present content will be lost.
          </p>
        </Dialog>
      )}
    </section>
  );
}
