import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { checkUploadSize, json } from "../api.ts";
import { count } from "../format.ts";
import { useSession } from "../queries.ts";
import { Failure } from "../ui/feedback.tsx";
import { FilePicker } from "../ui/file-picker.tsx";

export function OpenNotebook({ onStart }: { onStart(): void }): ReactNode {
  const { sessionApi } = useSession();
  const { mutate, data, error } = useMutation({
    mutationFn: async (file: File) =>
      json(sessionApi.notebooks.$post({}, { init: { body: checkUploadSize(file) } })),
    onMutate: onStart,
  });
  return (
    <section className="card stack" aria-label="Open a notebook">
      <FilePicker accept=".ipynb" onFiles={([file]) => mutate(file)}>
        Open an .ipynb and run it
      </FilePicker>
      {data ? (
        <p
          className={`notice ${data.failed.length + data.notReached + data.warnings.length ? "warn" : "good"}`}
          role="status"
        >
          Added {count(data.cells, "cell")} and ran {data.ran}.
          {data.failed.length > 0 && ` Failed: ${data.failed.map((n) => `[${n}]`).join(" ")}.`}
          {data.notReached > 0 && ` The interrupt left ${data.notReached} not run.`}
          {data.warnings.map((warning) => `\n${warning}`)}
        </p>
      ) : (
        <p className="muted small">
          Its cells join this branch. Add the files that it reads first.
        </p>
      )}
      <Failure error={error} />
    </section>
  );
}
