import { expect, onTestFinished, test, vi } from "vitest";
import { Execution } from "./execution.ts";
import { RemoteCell } from "./remote-cell.ts";

test("past its limit, a cell that has replied may finish its output, but not be awaited for ever", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const link = { isOpen: true, drop: vi.fn(), end: vi.fn(), interrupt: vi.fn() };
  const cell = new RemoteCell(link, 1000);
  cell.execution = new Execution("1");
  cell.execution.receive({ type: "execute_reply", content: { status: "ok" } });
  cell.limitTo(0);
  for (let second = 0; second < 10; second++) {
    cell.execution.receive({ type: "stream", content: { name: "stdout", text: "more" } });
    await vi.advanceTimersByTimeAsync(1000);
  }
  const calls = () => [link.interrupt, link.drop, link.end].map(({ mock }) => mock.calls.length);
  expect(calls()).toEqual([0, 0, 0]);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(calls()).toEqual([0, 1, 1]);
});
