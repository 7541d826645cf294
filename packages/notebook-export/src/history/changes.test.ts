import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  applyChange,
  planCheckpoint,
  planFork,
  planRevert,
  planUndo,
  projectBranch,
} from "../index.ts";
import { historyOf, SEED } from "../testing/histories.ts";

const operations = fc.array(
  fc.tuple(
    fc.constantFrom("cell", "cell", "message", "checkpoint", "fork", "revert", "undo"),
    fc.nat(),
    fc.nat(),
  ),
  { maxLength: 60, size: "max" },
);

test("any operations project like a model that copies whole lists", async () => {
  const property = fc.asyncProperty(operations, async (steps) => {
    let history = { sessionId: "main", cells: [], messages: [] };
    const shown = new Map([["main", []]]);
    const saved = new Map();
    const beforeRevert = new Map();
    const pick = (map, choice) => [...map.keys()][choice % map.size];

    steps.forEach(([operation, branchChoice, checkpointChoice], step) => {
      const branchId = pick(shown, branchChoice);
      const targetId = pick(saved, checkpointChoice);
      const id = `${operation}-${step}`;
      const rows = shown.get(branchId);
      const goBack = (change, to) => {
        history = applyChange(history, change);
        saved.set(`${id}-undo`, rows).set(id, to);
        beforeRevert.set(branchId, rows);
        shown.set(branchId, to);
      };
      if (operation === "cell") {
        history.cells.push({ id, branchId, revision: history.cells.length + 1 });
        shown.set(branchId, [...rows, id]);
      } else if (operation === "message") {
        history.messages.push({ id, branchId, seq: history.messages.length });
        shown.set(branchId, [...rows, id]);
      } else if (operation === "checkpoint") {
        history = applyChange(history, planCheckpoint(history, { id, branchId }));
        saved.set(id, rows);
      } else if (operation === "fork" && targetId) {
        history = applyChange(history, planFork(history, { branchId: id, checkpointId: targetId }));
        shown.set(id, saved.get(targetId));
      } else if (operation === "revert" && targetId) {
        goBack(planRevert(history, { id, branchId, targetId }), saved.get(targetId));
      } else if (operation === "undo" && beforeRevert.has(branchId)) {
        goBack(planUndo(history, { id, branchId }), beforeRevert.get(branchId));
      }
    });

    for (const [branchId, rows] of shown) {
      const { cells, messages } = await projectBranch(history, { branchId });
      expect(cells.map(({ id }) => id)).toEqual(rows.filter((id) => id.startsWith("cell")));
      expect(messages.map(({ id }) => id)).toEqual(rows.filter((id) => id.startsWith("message")));
    }
  });
  await fc.assert(property, { ...SEED, numRuns: 500 });
});

const start = historyOf({}, {});
const history = applyChange(start, planCheckpoint(start, { id: "k1" }));

test("a revert records what it abandons, then the way back", () => {
  const later = {
    ...history,
    cells: historyOf({}, {}, {}).cells,
    messages: [{ id: "m", branchId: "s1", seq: 0 }],
  };
  expect(planRevert(later, { id: "r1", undoId: "u1", targetId: "k1" })).toEqual({
    branch: { id: "s1", headId: "r1" },
    checkpoints: [
      { id: "u1", branchId: "s1", parentId: "k1", cellCursor: 3, messageCursor: 1 },
      {
        ...{ id: "r1", branchId: "s1", parentId: "u1", cellCursor: 2, messageCursor: 0 },
        revert: { targetId: "k1", undoId: "u1", resumeCellCursor: 3, resumeMessageCursor: 1 },
      },
    ],
  });
  expect(start).toEqual(historyOf({}, {}));
});

test.each([
  ["invalid_argument", planCheckpoint, { id: "k1" }],
  ["invalid_argument", planCheckpoint, { id: "" }],
  ["unknown_branch", planCheckpoint, { id: "k2", branchId: "nowhere" }],
  ["invalid_argument", planFork, { branchId: "s1", checkpointId: "k1" }],
  ["missing_checkpoint", planFork, { branchId: "alt", checkpointId: "k9" }],
  ["missing_checkpoint", planRevert, { id: "r", targetId: "k9" }],
  ["invalid_argument", planRevert, { id: "r", undoId: "r", targetId: "k1" }],
  ["invalid_argument", planUndo, { id: "r" }],
  ["invalid_argument", planUndo, { id: "r", revertId: "k1" }],
])("refuses with %s (%#)", (code, plan, options) => {
  expect(() => plan(history, options)).toThrow(expect.objectContaining({ code }));
});

test.each([
  ["seq", { messages: [{ id: "m", branchId: "s1", seq: "3" }] }],
  ["seq", { messages: [{ id: "m", branchId: "s1" }] }],
  ["revision", { cells: [{ branchId: "s1", revision: Number.NaN }] }],
  [undefined, { cells: [null] }],
])("works out no cursor from a bad row (%#)", (field, rows) => {
  for (const plan of [planCheckpoint, planRevert]) {
    expect(() => plan({ ...history, ...rows }, { id: "k2", targetId: "k1" })).toThrow(
      expect.objectContaining({ code: "invalid_record", field }),
    );
  }
});
