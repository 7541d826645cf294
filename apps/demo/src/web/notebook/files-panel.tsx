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
  const [clash, setClash] = useState<File>();

  const upload = (file: File, replace = false): void =>
    mutate(async () => {
      setClash(undefined);
      const query = { name: file.name, replace: String(replace) };
      const init = { body: checkUploadSize(file) };
      await sessionApi.files.$put({ param, query }, { init }).catch((failure) => {
        if (!(failure instanceof ApiError && failure.code === "file_exists")) throw failure;
        setClash(file);
      });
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
      <FilePicker onFile={upload}>
        Drop or choose a file, up to {MAX_UPLOAD_BYTES / 2 ** 20} MiB
      </FilePicker>
      <p className="muted small">Citing pins a file's SHA-256 under the report's inputs.</p>
      {isPending && <Loading>Saving…</Loading>}
      <Failure error={error} />
      {clash && (
        <Dialog
          title="Replace the file?"
          onClose={() => setClash(undefined)}
          actions={
            <button type="button" className="danger" onClick={() => upload(clash, true)}>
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
