import { type ReactNode, useState } from "react";
import { count } from "../format.ts";
import { Empty, Loading } from "../ui/feedback.tsx";
import { Charts } from "./charts.tsx";
import type { Patch, PatchStats } from "./client.ts";
import { Generators } from "./generators.tsx";
import { DEFAULT_MOVES, MoveControls } from "./move-controls.tsx";
import { TextPicker } from "./text-picker.tsx";

export function PatchPanel({ patch, stats }: { patch: Patch; stats: PatchStats }): ReactNode {
  const [moves, setMoves] = useState(DEFAULT_MOVES);
  const title = `Patch ${patch.toUpperCase()}`;
  const { corpus, loader_status: status } = stats;
  return (
    <section className="card stack" aria-label={title}>
      <div className="row baseline">
        <h2>{title}</h2>
        {corpus && <span className="muted small">{count(stats.syllable_count, "syllable")}</span>}
      </div>
      <TextPicker patch={patch} runId={corpus} />
      {status === "idle" && (
        <Empty title="No text yet">Pick a starter above, or upload your own.</Empty>
      )}
      {status === "loading" && <Loading>{stats.loading_stage ?? "Loading"}…</Loading>}
      {status === "error" && <p className="notice bad">{stats.loading_error}</p>}
      {status === "ready" && corpus && (
        <div key={corpus} className="stack">
          <MoveControls patch={patch} runId={corpus} moves={moves} onChange={setMoves} />
          <Generators patch={patch} stats={stats} moves={moves} />
          <Charts patch={patch} runId={corpus} />
        </div>
      )}
    </section>
  );
}
