import type { Cell as RecordedCell } from "@benchwork/notebook-session";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { CELLS_PER_PAGE } from "../../limits.ts";
import type { NotebookView, ShownCell } from "../../sessions/view.ts";
import { json } from "../api.ts";
import { count } from "../format.ts";
import { useProgress, useSession } from "../queries.ts";
import { Button } from "../ui/button.tsx";
import { Loaded } from "../ui/feedback.tsx";
import { Cell, type CellProps } from "./cell.tsx";

const PAGES_PER_CLICK = 4;
/** Larger outputs are read one cell at a time. */
const INLINE_OUTPUT_SIZE = 40_000;

type CellListProps = Pick<CellProps, "onReuse"> & { view: NotebookView };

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
        <Button
          text={`Show earlier cells (${count(firstPage * CELLS_PER_PAGE, "cell")} above)`}
          onClick={() => setFirstPage(firstPage - PAGES_PER_CLICK)}
        />
      )}
      {pages.map((page) => (
        <CellPage key={page} page={page} {...props} />
      ))}
    </>
  );
}

function CellPage({ view, page, onReuse }: CellListProps & { page: number }): ReactNode {
  const { id, sessionApi } = useSession();
  const { running, lastUpdater } = view;
  const numbers = view.numbers.slice(page * CELLS_PER_PAGE, (page + 1) * CELLS_PER_PAGE);
  const finished = numbers.filter((number) => number !== running?.number).join();
  const query = { numbers: finished, maxSize: String(INLINE_OUTPUT_SIZE) };
  const cells = useQuery({
    queryKey: ["cells", id, query, lastUpdater],
    queryFn: async () => (finished ? json(sessionApi.cells.$get({ query })) : []),
    // A finished cell changes only when a later one updates its displays.
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const stale = new Set(view.stale);
  const show = (bodies: ShownCell[], number: number): ReactNode => {
    if (number === running?.number) return <Running key={number} {...{ running, onReuse }} />;
    const cell = bodies.find((each) => each.number === number);
    const isStale = stale.has(number);
    return cell && <Cell key={number} {...{ cell, isStale, lastUpdater, onReuse }} />;
  };
  return <Loaded query={cells}>{(bodies) => numbers.map((number) => show(bodies, number))}</Loaded>;
}

function Running({
  running,
  onReuse,
}: { running: RecordedCell } & Pick<CellProps, "onReuse">): ReactNode {
  const { cell } = useProgress();
  const jupyterOutputs = cell?.number === running.number ? cell.outputs : [];
  return (
    <div className="live">
      <Cell onReuse={onReuse} cell={{ ...running, jupyterOutputs }} />
    </div>
  );
}
