import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { saveResponse } from "../api.ts";
import { useAction } from "../ui/action.ts";
import { Failure, Loaded } from "../ui/feedback.tsx";
import { get, send } from "./client.ts";
import { PatchPanel } from "./patch-panel.tsx";
import { SavedSessions } from "./saved-sessions.tsx";
import "./names.css";

export function NamesPage(): ReactNode {
  const download = useAction();
  const stats = useQuery({
    queryKey: ["names", "stats"],
    queryFn: () => get("stats"),
    refetchInterval: ({ state: { data } }) =>
      [data?.patch_a, data?.patch_b].some((patch) => patch?.loader_status === "loading")
        ? 100
        : 5000,
  });
  return (
    <>
      <div className="row">
        <h1>Names</h1>
        <button
          type="button"
          className="push"
          onClick={() => download.mutate(() => saveResponse(send("package", {})))}
        >
          Download the package
        </button>
      </div>
      <p className="muted">
        Cut two texts into syllables, walk between syllables that sound alike, and compare the
        names.
      </p>
      <Failure error={download.error} />
      <Loaded query={stats}>
        {({ patch_a, patch_b, patch_comparison }) => (
          <>
            {patch_comparison.corpus_hash_relation === "same" && (
              <p className="notice">
                Both patches hold the same text, so only their settings differ.
              </p>
            )}
            <div className="patches">
              <PatchPanel patch="a" stats={patch_a} />
              <PatchPanel patch="b" stats={patch_b} />
            </div>
            <SavedSessions />
          </>
        )}
      </Loaded>
    </>
  );
}
