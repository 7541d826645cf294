// Fails on an import cycle between source files, or between the entries directly under a `src`.
// Type imports count. Tests and their helpers may import anything.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { packages, ROOT } from "./release/workspace.ts";

type Edge = readonly [from: string, to: string];

const RELATIVE_IMPORT = /(?<=(?:from |import[ (])")\.[^"]+/g;

function importsUnder(source: string): Edge[] {
  return readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file) && !/^testing|\.test\.ts$/.test(file))
    .flatMap((file) =>
      (readFileSync(join(source, file), "utf8").match(RELATIVE_IMPORT) ?? []).map(
        (imported): Edge => [file, join(dirname(file), imported)],
      ),
    );
}

function findCycle(edges: readonly Edge[]): string[] | undefined {
  const cleared = new Set<string>();
  const visit = (node: string, path: string[]): string[] | undefined => {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (cleared.has(node)) return undefined;
    for (const [from, to] of edges) {
      const cycle = from === node && to !== node ? visit(to, [...path, node]) : undefined;
      if (cycle) return cycle;
    }
    cleared.add(node);
    return undefined;
  };
  return edges.map(([from]) => visit(from, [])).find(Boolean);
}

const entryOf = (file: string): string => file.split(sep)[0] as string;
const projects = [...packages().map(({ dir }) => dir), join(ROOT, "apps/demo")];
const page = join(ROOT, "apps/demo/src/web");

for (const source of [...projects.map((dir) => join(dir, "src")), page]) {
  const edges = importsUnder(source);
  const cycle = findCycle(edges) ?? findCycle(edges.map(([a, b]) => [entryOf(a), entryOf(b)]));
  if (!cycle) continue;
  console.error(`Import cycle in ${source}: ${cycle.join(" → ")}`);
  process.exitCode = 1;
}
