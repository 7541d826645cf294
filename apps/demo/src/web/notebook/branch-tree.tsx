import { type ReactNode, useLayoutEffect, useRef } from "react";
import type { NotebookView } from "../../sessions/view.ts";
import { count } from "../format.ts";
import type { ButtonProps } from "../ui/button.tsx";
import { Button } from "../ui/button.tsx";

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
  id: string;
  parentId?: string | null;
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
    ...checkpoints,
    ...branches.map(({ id, headId }) => ({ id: `tip/${id}`, parentId: headId, branchId: id })),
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
        {checkpoints.map(({ id, label, cellCount, gaps }) => (
          <li key={id} style={{ height: ROW_HEIGHT }}>
            <Caption title={label ?? "Checkpoint"}>
              {id} · {count(cellCount, "cell")} <Gaps id={id} gaps={gaps} />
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

function Gaps({ id, gaps }: { id: string; gaps: string[] }): ReactNode {
  return (
    gaps.length > 0 && (
      <>
        <Button
          text="partial"
          className="gaps"
          aria-label={`partial: ${id}`}
          popoverTarget={`gaps-${id}`}
        />
        <div id={`gaps-${id}`} popover="auto" className="stack">
          <h2>What {id} lacks</h2>
          <p className="lines">{gaps.join("\n")}</p>
        </div>
      </>
    )
  );
}

function RowButton({ label, ...props }: ButtonProps & { label: string }): ReactNode {
  return <Button className="quiet" aria-label={label} {...props} />;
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
  const points = nodes.map((node, row) => {
    const lane = lanes.indexOf(node.branchId);
    const className = `lane-${lane % LANE_COLOURS} ${node.id.startsWith("tip/") ? "tip" : ""}`;
    return { ...node, className, x: 7 + lane * laneWidth, y: (row + 0.5) * ROW_HEIGHT };
  });
  const byId = new Map(points.map((point) => [point.id, point]));
  return (
    <svg width={lanes.length * laneWidth + 6} height={nodes.length * ROW_HEIGHT} aria-hidden="true">
      {points.map(({ id, parentId, className, x, y }) => {
        const from = byId.get(parentId ?? "");
        const path =
          from && `M${from.x} ${from.y}Q${x} ${from.y} ${x} ${from.y + ROW_HEIGHT / 2}V${y}`;
        return path && <path key={id} className={className} d={path} />;
      })}
      {points.map(({ id, className, x, y }) => (
        <circle key={id} className={className} cx={x} cy={y} r="4.5" />
      ))}
    </svg>
  );
}
