import { hash as digest } from "node:crypto";
import type { Cell, History } from "@benchwork/notebook-export";

const hash = (text: string): string => digest("sha256", text);
const tenLines = (line: (row: number) => string): string =>
  Array.from({ length: 10 }, (_, row) => `${line(row)}\n`).join("");

function cellAt(i: number): Cell {
  const failed = i % 50 === 1;
  const traceback = `Traceback (most recent call last):\n  File "<cell>", line 1\n`;
  return {
    id: `c-${i}`,
    branchId: "s1",
    revision: i,
    index: i,
    kernelId: "k1",
    origin: "agent",
    createdAt: 1_700_000_000_000 + i,
    language: i % 5 === 0 ? "r" : "python",
    code: tenLines((j) => `v${j} = "${hash(`c${i}.${j}`).slice(0, 32)}"`),
    stdout: tenLines((j) => `row ${j} ${hash(`o${i}.${j}`).slice(0, 16)} ${".".repeat(26)}`),
    stderr: i % 10 === 3 ? "warning: check input\n" : null,
    error: failed ? `${traceback}ValueError: bad ${i}\n` : null,
    status: failed ? "error" : "ok",
    figures: i % 20 === 2 ? [`fig-${i}.png`] : null,
  };
}

export function benchmarkHistory(cells: number): History {
  return { sessionId: "s1", cells: Array.from({ length: cells }, (_, at) => cellAt(at + 1)) };
}
