import { useMutation, useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import type { TrajectoryView } from "../../inspect.ts";
import { saveResponse } from "../api.ts";
import { count } from "../format.ts";
import { useSession, useSessions } from "../queries.ts";
import { useAction } from "../ui/action.ts";
import { Button } from "../ui/button.tsx";
import { Empty, Failure, Loaded, Loading } from "../ui/feedback.tsx";
import { Text } from "../ui/text.tsx";
import { type NamedFile, TreePicker } from "../ui/tree-picker.tsx";
import type { Runs } from "./read-files.ts";
import type { Neighbour } from "./rows.ts";
import { Summary } from "./summary.tsx";
import "./trajectory.css";

const Timeline = lazy(async () => ({ default: (await import("./timeline.tsx")).Timeline }));

const LOG_NAME = /\.(?:json|jsonl|ndjson|traj|zst)$/i;
const NO_NEIGHBOURS: Neighbour[] = [];

export function TrajectoryPage(): ReactNode {
  const { id: sessionId, sessionApi } = useSession();
  const reading = useMutation({
    // The importers are loaded only once there is a file for them.
    mutationFn: async (files: Promise<NamedFile[]>) =>
      (await import("./read-files.ts")).readFiles(await files),
    gcTime: 0,
  });
  const download = useAction();
  const title = useSessions().data?.find(({ id }) => id === sessionId)?.title ?? sessionId;
  const hasFiles = !reading.isIdle;
  const save = download.doing(() => saveResponse(sessionApi.downloads.trajectory.$get()));

  return (
    <div className="stack reading">
      <div className="row">
        <h1>{sessionId && !hasFiles ? `Trajectory of ${title}` : "Trajectory"}</h1>
        {hasFiles && <Button text="Close the files" className="push" onClick={reading.reset} />}
        {!hasFiles && sessionId && <Button text="Download ATIF" className="push" onClick={save} />}
      </div>
      <TreePicker names={LOG_NAME} onFiles={reading.mutate}>
        Drop or choose ATIF files or agent logs. They stay in your browser.
      </TreePicker>
      <Failure error={reading.error ?? download.error} />
      {reading.isPending && <Loading>Reading…</Loading>}
      {reading.data && <FilesView key={reading.submittedAt} {...reading.data} />}
      {!hasFiles &&
        (sessionId ? (
          <SessionView />
        ) : (
          <Empty title="No session yet">
            Start one above, or drop in a file to see it as a timeline.
          </Empty>
        ))}
    </div>
  );
}

function SessionView(): ReactNode {
  const { id, sessionApi } = useSession();
  const view = useQuery({
    queryKey: [`notebook/${id}`, "trajectory"],
    async queryFn() {
      const response = await sessionApi.trajectory.$get();
      const { parseKeepingDigits } = await import("./readable.ts");
      return parseKeepingDigits(await response.text()) as TrajectoryView;
    },
    gcTime: 0,
  });
  return <Loaded query={view}>{(data) => <View view={data} neighbours={NO_NEIGHBOURS} />}</Loaded>;
}

function FilesView({ runs, problems }: Runs): ReactNode {
  const [chosen, choose] = useState(0);
  const neighbours = useMemo(
    () =>
      runs.flatMap(({ name, view: { trajectory } }) => (trajectory ? { name, trajectory } : [])),
    [runs],
  );
  const run = runs[chosen];
  const invalid = runs.length - neighbours.length;
  return (
    <>
      {runs.length <= 1 ? (
        <h2>{run?.name ?? "None of the files is a log"}</h2>
      ) : (
        <select
          aria-label="Run"
          value={chosen}
          onChange={({ target }) => choose(target.selectedIndex)}
        >
          {runs.map(({ name, view }, at) => (
            <option key={at} value={at}>
              {name} ({view.trajectory ? count(view.trajectory.steps.length, "step") : "not valid"})
            </option>
          ))}
        </select>
      )}
      {invalid > 0 && runs.length > 1 && (
        <p className="notice warn">
          Not valid ATIF: {invalid} of {runs.length}. Choose one at the end of the list to see why.
        </p>
      )}
      {problems.length > 0 && (
        <details className="card" open={!run || problems.length <= 5}>
          <summary>{problems.length} could not be read</summary>
          <Text>{problems.join("\n")}</Text>
        </details>
      )}
      {run && <View key={chosen} view={run.view} neighbours={neighbours} />}
    </>
  );
}

function View({ view, neighbours }: { view: TrajectoryView; neighbours: Neighbour[] }): ReactNode {
  return (
    <>
      <Summary view={view} />
      <Suspense fallback={<Loading />}>
        {view.trajectory && <Timeline trajectory={view.trajectory} neighbours={neighbours} />}
      </Suspense>
    </>
  );
}
