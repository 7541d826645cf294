import type { SavedState } from "@benchwork/notebook-session";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { NotebookView } from "../../sessions/view.ts";
import { count } from "../format.ts";

const ROW_HEIGHT = 44;
const LANE_WIDTH = 16;
const MAX_GRAPH_WIDTH = 80;
const LANE_COLOURS = 4;

export interface TreeActions {
  fork(checkpointId: string): void;
  revert(checkpointId: string): void;
  open(branchId: string): void;
}

interface Node {
  key: string;
  parentKey: string | null;
  branchId: string;
}

interface BranchTreeProps {
  view: NotebookView;
  actions: TreeActions;
}

/** A row for each checkpoint, oldest first, then one for the tip of each branch. */
export function BranchTree({ view, actions }: BranchTreeProps): ReactNode {
  const { branches, checkpoints } = view;
  const nodes: Node[] = [
    ...checkpoints.map(({ id, parentId, branchId }) => ({
      key: id,
      parentKey: parentId ?? null,
      branchId,
    })),
    ...branches.map(({ id, headId }) => ({ key: `tip/${id}`, parentKey: headId, branchId: id })),
  ];
  const tree = useRef<HTMLDivElement>(null);
  const hereRow = checkpoints.length + branches.findIndex(({ id }) => id === view.branchId);
  // Not `scrollIntoView`, which would move the page as well.
  useLayoutEffect(() => {
    tree.current?.scrollTo({ top: (hereRow + 1) * ROW_HEIGHT - tree.current.clientHeight });
  }, [hereRow]);
  return (
    <div className="tree" ref={tree}>
      <Graph nodes={nodes} lanes={branches.map((branch) => branch.id)} />
      <ol>
        {checkpoints.map(({ id, label, cellCount, state }) => (
          <li key={id} style={{ height: ROW_HEIGHT }}>
            <Caption title={label ?? "Checkpoint"}>
              {id} · {count(cellCount, "cell")} <Gaps id={id} gaps={gapsIn(state)} />
            </Caption>
            <RowButton text="Fork" label={`Fork from ${id}`} onClick={() => actions.fork(id)} />
            <RowButton text="Revert" label={`Revert to ${id}`} onClick={() => actions.revert(id)} />
          </li>
        ))}
        {branches.map(({ id, cellCount }) => (
          <li key={`tip/${id}`} style={{ height: ROW_HEIGHT }} aria-current={id === view.branchId}>
            <Caption title={id}>branch · {count(cellCount, "cell")}</Caption>
            {id === view.branchId ? (
              <span className="badge accent">Here</span>
            ) : (
              <RowButton text="Open" label={`Open ${id}`} onClick={() => actions.open(id)} />
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}

/** A sentence for each thing that going back to this state would not bring back. */
export function gapsIn(state: SavedState | undefined): string[] {
  if (!state) return ["It holds cells, but no variables or files."];
  return [
    state.problem ?? [],
    state.loss ? "Variables had been lost before it was made." : [],
    state.unsaved.map(({ name, reason }) => `Not saved: ${name} (${reason}).`),
  ].flat();
}

function Gaps({ id, gaps }: { id: string; gaps: string[] }): ReactNode {
  return (
    gaps.length > 0 && (
      <>
        <button
          type="button"
          className="gaps"
          aria-label={`partial: ${id}`}
          popoverTarget={`gaps-${id}`}
        >
          partial
        </button>
        <div id={`gaps-${id}`} popover="auto" className="stack">
          <h2>What {id} lacks</h2>
          <p className="lines">{gaps.join("\n")}</p>
        </div>
      </>
    )
  );
}

function RowButton(props: { text: string; label: string; onClick(): void }): ReactNode {
  return (
    <button type="button" className="quiet" aria-label={props.label} onClick={props.onClick}>
      {props.text}
    </button>
  );
}

function Caption({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="caption" title={title}>
      <div className="clip">{title}</div>
      <div className="clip muted small">{children}</div>
    </div>
  );
}

function Graph({ nodes, lanes }: { nodes: Node[]; lanes: string[] }): ReactNode {
  const laneWidth = Math.min(LANE_WIDTH, MAX_GRAPH_WIDTH / lanes.length);
  const points = new Map(
    nodes.map((node, row) => {
      const lane = lanes.indexOf(node.branchId);
      return [node.key, { ...node, lane, x: 7 + lane * laneWidth, y: (row + 0.5) * ROW_HEIGHT }];
    }),
  );
  const drawn = [...points.values()];
  return (
    <svg width={lanes.length * laneWidth + 6} height={nodes.length * ROW_HEIGHT} aria-hidden="true">
      {drawn.map(({ key, parentKey, lane, x, y }) => {
        const from = points.get(parentKey ?? "");
        const path =
          from && `M${from.x} ${from.y}Q${x} ${from.y} ${x} ${from.y + ROW_HEIGHT / 2}V${y}`;
        return path && <path key={key} className={`lane-${lane % LANE_COLOURS}`} d={path} />;
      })}
      {drawn.map(({ key, lane, x, y }) => {
        const kind = key.startsWith("tip/") ? "tip" : "";
        return (
          <circle
            key={key}
            className={`lane-${lane % LANE_COLOURS} ${kind}`}
            cx={x}
            cy={y}
            r="4.5"
          />
        );
      })}
    </svg>
  );
}
