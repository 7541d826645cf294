import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { TrajectoryView } from "../../inspect.ts";
import { MAX_UPLOAD_BYTES } from "../../limits.ts";
import { checkUploadSize, json, request, saveResponse } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Empty, Failure, Loaded, Loading } from "../ui/feedback.tsx";
import { FilePicker } from "../ui/file-picker.tsx";
import { Summary } from "./summary.tsx";
import { Timeline } from "./timeline.tsx";
import "./trajectory.css";

export function TrajectoryPage({ sessionId }: { sessionId?: string }): ReactNode {
  const inspection = useMutation({
    mutationFn: (file: File) =>
      json<TrajectoryView>(
        request("/api/inspect", { method: "POST", body: checkUploadSize(file) }),
      ),
  });
  const download = useAction();
  const file = inspection.variables;
  const downloadUrl = `/api/sessions/${sessionId}/downloads/trajectory`;

  return (
    <div className="stack reading">
      <div className="row">
        <h1>{file ? file.name : `Trajectory${sessionId ? ` of ${sessionId}` : ""}`}</h1>
        {file && (
          <button type="button" className="push" onClick={inspection.reset}>
            Close this file
          </button>
        )}
        {!file && sessionId && (
          <button
            type="button"
            className="push"
            onClick={() => download.mutate(() => saveResponse(request(downloadUrl)))}
          >
            Download ATIF
          </button>
        )}
      </div>
      <FilePicker onFiles={([first]) => inspection.mutate(first)}>
        Drop or choose an ATIF file, or a Claude Code, Codex, OpenAI or Anthropic log, up to{" "}
        {MAX_UPLOAD_BYTES / 2 ** 20} MiB
      </FilePicker>
      <Failure error={inspection.error ?? download.error} />
      {inspection.isPending && <Loading>Reading the file…</Loading>}
      {inspection.data && <View key={inspection.submittedAt} view={inspection.data} />}
      {!file &&
        (sessionId ? (
          <SessionView id={sessionId} />
        ) : (
          <Empty title="No session yet">
            Start one above, or drop in a file to see it as a timeline.
          </Empty>
        ))}
    </div>
  );
}

function SessionView({ id }: { id: string }): ReactNode {
  const view = useQuery({
    queryKey: [`notebook/${id}`, "trajectory"],
    queryFn: () => json<TrajectoryView>(request(`/api/sessions/${id}/trajectory`)),
    gcTime: 0,
  });
  return <Loaded query={view}>{(data) => <View view={data} />}</Loaded>;
}

function View({ view }: { view: TrajectoryView }): ReactNode {
  return (
    <>
      <Summary view={view} />
      {view.trajectory && <Timeline trajectory={view.trajectory} />}
    </>
  );
}
