import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { CELLS_PER_PAGE } from "../../limits.ts";
import type { NotebookView, ShownCell } from "../../sessions/view.ts";
import { json, sessionApi } from "../api.ts";
import { count } from "../format.ts";
import { useProgress } from "../queries.ts";
import { Loaded } from "../ui/feedback.tsx";
import { Cell, type CellProps } from "./cell.tsx";

const PAGES_PER_CLICK = 4;
/** Larger outputs are read one cell at a time. */
const INLINE_OUTPUT_SIZE = 40_000;

type CellListProps = Pick<CellProps, "id" | "onReuse"> & { view: NotebookView };

/** Starts with the newest pages, so a long session opens as fast as a short one. */
export function CellList(props: CellListProps): ReactNode {
  const pageCount = Math.ceil(props.view.numbers.length / CELLS_PER_PAGE);
  const [chosenPage, setFirstPage] = useState(pageCount - 2);
  // New cells never push a page out of view, but a revert can bring earlier ones into it.
  const firstPage = Math.max(0, Math.min(chosenPage, pageCount - 2));
  const pages = Array.from({ length: pageCount - firstPage }, (_, at) => firstPage + at);
  return (
    <>
      {firstPage > 0 && (
        <button type="button" onClick={() => setFirstPage(firstPage - PAGES_PER_CLICK)}>
          Show earlier cells ({count(firstPage * CELLS_PER_PAGE, "cell")} above)
        </button>
      )}
      {pages.map((page) => (
        <CellPage key={page} page={page} {...props} />
      ))}
    </>
  );
}

function CellPage({ id, view, page, onReuse }: CellListProps & { page: number }): ReactNode {
  const { running, lastUpdater } = view;
  const numbers = view.numbers.slice(page * CELLS_PER_PAGE, (page + 1) * CELLS_PER_PAGE);
  const finished = numbers.filter((number) => number !== running?.number).join();
  const query = { numbers: finished, maxSize: String(INLINE_OUTPUT_SIZE) };
  const cells = useQuery({
    queryKey: ["cells", id, query, lastUpdater],
    queryFn: async () =>
      finished ? json<ShownCell[]>(sessionApi.cells.$get({ param: { id }, query })) : [],
    // A finished cell changes only when a later one updates its displays.
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const stale = new Set(view.stale);
  const show = (bodies: ShownCell[], number: number): ReactNode => {
    if (number === running?.number) return <Running key={number} {...{ id, running, onReuse }} />;
    const cell = bodies.find((each) => each.number === number);
    const isStale = stale.has(number);
    return cell && <Cell key={number} {...{ id, cell, isStale, lastUpdater, onReuse }} />;
  };
  return <Loaded query={cells}>{(bodies) => numbers.map((number) => show(bodies, number))}</Loaded>;
}

function Running({
  running,
  ...props
}: Omit<CellListProps, "view"> & Required<Pick<NotebookView, "running">>): ReactNode {
  const { cell } = useProgress(props.id);
  const jupyterOutputs = cell?.number === running.number ? cell.outputs : [];
  return (
    <div className="live">
      <Cell {...props} cell={{ ...running, jupyterOutputs }} />
    </div>
  );
}
