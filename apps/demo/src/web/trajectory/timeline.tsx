import type { Trajectory } from "@benchwork/atif-export";
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { count } from "../format.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/feedback.tsx";
import { type Neighbour, type Row, rowsOf, type Subagent } from "./rows.ts";
import { StepItem } from "./step-item.tsx";

const STEPS_PER_PAGE = 100;
const STEPS_BEFORE_A_JUMP = 10;

const FILTERS = {
  "All steps": () => true,
  Failures: ({ kinds }) => kinds.has("failed"),
  Aborted: ({ kinds }) => kinds.has("aborted"),
  Undone: ({ kinds }) => kinds.has("undone"),
  "Copied context": ({ kinds }) => kinds.has("copied"),
  User: ({ step }) => step.source === "user",
  Agent: ({ step }) => step.source === "agent",
  System: ({ step }) => step.source === "system",
} satisfies Record<string, (row: Row) => boolean>;

const NO_QUERY = { words: "", filter: "All steps" as keyof typeof FILTERS, tool: "" };
/** The index of the first row to draw, and how many. */
const FIRST_PAGE = { from: 0, size: STEPS_PER_PAGE };

/** Any letter case, and any white space where the words have some. */
function patternOf(words: string): RegExp | undefined {
  const literal = words.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return literal ? new RegExp(literal.replace(/\s+/g, "\\s+"), "iu") : undefined;
}

const unfolded = (rows: Row[], open: ReadonlySet<Subagent>): Row[] =>
  rows.filter(({ inside }) => inside.every((subagent) => open.has(subagent)));

interface TimelineProps {
  trajectory: Trajectory;
  neighbours: Neighbour[];
}

export function Timeline({ trajectory, neighbours }: TimelineProps): ReactNode {
  const rows = useMemo(() => rowsOf(trajectory, neighbours), [trajectory, neighbours]);
  const tools = useMemo(
    () => new Set(rows.flatMap(({ step }) => step.tool_calls ?? []).map((c) => c.function_name)),
    [rows],
  );
  const [state, setState] = useState({
    query: NO_QUERY,
    page: FIRST_PAGE,
    open: new Set<Subagent>(),
    jump: undefined as { row: Row } | undefined,
  });
  // The fields answer at once, and the list follows.
  const { query, page, open, jump } = useDeferredValue(state);
  const update = (change: Partial<typeof state>): void => setState({ ...state, ...change });
  const top = useRef<HTMLDivElement>(null);

  const search = useMemo(() => patternOf(query.words), [query]);
  const isFiltered = Boolean(search || query.tool || query.filter !== NO_QUERY.filter);
  const matches = useMemo(
    () =>
      rows.filter(
        (row) =>
          FILTERS[query.filter](row) &&
          (!query.tool || row.calls.some(({ name }) => name === query.tool)) &&
          (search?.test(row.text) ?? true),
      ),
    [rows, query, search],
  );
  const listed = isFiltered ? matches : unfolded(rows, open);
  const start = listed.filter(({ index }) => index < page.from).length;
  const below = listed.length - start - page.size;
  const failures = matches.filter(FILTERS.Failures);
  const position = jump ? failures.indexOf(jump.row) + 1 : 0;

  const ask = (change: Partial<typeof query>): void => {
    update({ query: { ...state.query, ...change }, page: FIRST_PAGE, jump: undefined });
    if ((top.current?.getBoundingClientRect().top ?? 0) < 0) top.current?.scrollIntoView();
  };
  const goTo = (row: Row | undefined, keepsQuery = true): void => {
    if (!row) return;
    const opened = new Set([...open, ...row.inside]);
    const list = keepsQuery && isFiltered ? matches : unfolded(rows, opened);
    const from = list[list.indexOf(row) - STEPS_BEFORE_A_JUMP]?.index ?? 0;
    update({
      query: keepsQuery ? state.query : NO_QUERY,
      page: { ...FIRST_PAGE, from },
      open: opened,
      jump: { row },
    });
  };
  const showEarlier = (): void => {
    const added = Math.min(start, STEPS_PER_PAGE);
    update({ page: { from: listed[start - added]?.index ?? 0, size: page.size + added } });
  };
  const showMore = (): void => update({ page: { ...page, size: page.size + STEPS_PER_PAGE } });
  const here = state.jump?.row.index ?? -1;
  const next = failures.find(({ index }) => index > here) ?? failures[0];
  const previous = failures.findLast(({ index }) => index < here) ?? failures.at(-1);
  const toggle = (subagent: Subagent): void => {
    const first = rows.find(({ inside }) => inside.includes(subagent));
    if (isFiltered) goTo(first, false);
    else if (!open.has(subagent)) update({ open: new Set([...open, subagent]) });
    else update({ open: new Set([...open].filter((each) => each !== subagent)) });
  };

  return (
    <div ref={top} className="steps">
      <search className="row">
        <input
          type="search"
          aria-label="Search the steps"
          placeholder="Search the steps"
          value={state.query.words}
          onChange={({ target }) => ask({ words: target.value })}
        />
        <select
          aria-label="Show"
          value={state.query.filter}
          onChange={({ target }) => ask({ filter: target.value as keyof typeof FILTERS })}
        >
          {Object.entries(FILTERS).map(([name, passes]) => (
            <option key={name} value={name}>
              {name} ({rows.filter(passes).length.toLocaleString("en")})
            </option>
          ))}
        </select>
        <select
          aria-label="Tool"
          value={state.query.tool}
          onChange={({ target }) => ask({ tool: target.value })}
        >
          <option value="">Any tool</option>
          {[...tools].sort().map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {/* Inputs, because the app drops a quick second click on a button, and here it is meant. */}
        <input
          type="button"
          value="↑"
          aria-label="Previous failure"
          disabled={!next}
          onClick={() => goTo(previous)}
        />
        <input type="button" value="Next failure" disabled={!next} onClick={() => goTo(next)} />
        <output className="small muted">
          {isFiltered && `${count(matches.length, "step")} found, `}
          {position > 0
            ? `failure ${position} of ${failures.length}`
            : count(failures.length, "failure")}
        </output>
      </search>
      {listed.length === 0 && <Empty title="No step matches">Try other words or filters.</Empty>}
      {start > 0 && (
        <Button text={`Show earlier steps (${count(start, "step")} above)`} onClick={showEarlier} />
      )}
      <ol className="timeline">
        {listed.slice(start, start + page.size).map((row) => (
          <StepItem
            key={row.index}
            row={row}
            jump={jump?.row === row ? jump : undefined}
            search={search}
            onReveal={isFiltered ? () => goTo(row, false) : undefined}
            open={open}
            onToggle={toggle}
          />
        ))}
      </ol>
      {below > 0 && (
        <Button text={`Show more steps (${count(below, "step")} below)`} onClick={showMore} />
      )}
    </div>
  );
}
