import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { LossCause } from "../../session/kernel-memory.ts";
import type { Activity } from "../../session/notebook.ts";
import { json, sessionApi } from "../api.ts";
import { count } from "../format.ts";
import { Failure } from "../ui/feedback.tsx";

const CAUSES: Record<LossCause, string> = {
  crash: "The kernel ended, so its variables are lost.",
  branch: "A kernel cannot go back in time, so it restarted and its variables are lost.",
  runtime: "The runtime changed, so the variables are lost.",
  restart: "The kernel has not run these cells, so their variables are lost.",
};

interface ReplayOfferProps {
  id: string;
  cause: LossCause | null;
  activity: Activity | null;
}

export function ReplayOffer({ id, cause, activity }: ReplayOfferProps): ReactNode {
  const replay = useMutation({
    mutationFn: () => json(sessionApi.replay.$post({ param: { id } })),
  });
  if (activity?.kind === "replay") {
    return (
      <div className="notice" role="status">
        <span>
          Replaying cell {activity.done + 1} of {count(activity.total, "cell")}
        </span>
        <progress value={activity.done} max={activity.total} aria-label="Replay" />
      </div>
    );
  }
  const failed = replay.data?.failed ?? [];
  return (
    <>
      {cause && (
        <div className="notice warn" role="status">
          <span>{CAUSES[cause]} A replay runs this branch's cells again and adds none.</span>
          <button type="button" disabled={replay.isPending} onClick={() => replay.mutate()}>
            Replay
          </button>
        </div>
      )}
      {!cause && failed.length > 0 && (
        <div className="notice bad" role="alert">
          <span>These cells worked before and failed in the replay: {failed.join(", ")}.</span>
          <button type="button" onClick={replay.reset}>
            Dismiss
          </button>
        </div>
      )}
      <Failure error={replay.error} />
    </>
  );
}
