import type { Moved } from "@benchwork/notebook-session";
import { outputText } from "@benchwork/runtime-registry/tools";
import type { Demo } from "./demo.ts";
import { DemoError } from "./errors.ts";
import type { Session } from "./sessions/session.ts";

export const SAMPLE_FILE = "sample-tides.csv";

/** Made-up harbours and tides. */
const SAMPLE_CSV = `harbour,day,high_m,low_m
Northgate,Mon,4.2,0.9
Northgate,Tue,4.5,0.7
Northgate,Wed,4.9,0.4
Northgate,Thu,5.1,0.3
Eastquay,Mon,2.8,1.1
Eastquay,Tue,3.0,1.0
Eastquay,Wed,3.3,0.8
Eastquay,Thu,3.2,0.9
Saltmere,Mon,6.1,0.6
Saltmere,Tue,6.6,0.4
Saltmere,Wed,7.0,0.1
Saltmere,Thu,9.4,0.2
`;

const CELLS = {
  load: `import csv, statistics

ranges = {}
with open("${SAMPLE_FILE}", newline="") as file:
    for row in csv.DictReader(file):
        tide = float(row["high_m"]) - float(row["low_m"])
        ranges.setdefault(row["harbour"], []).append(tide)
print(sum(map(len, ranges.values())), "readings from", len(ranges), "harbours")`,

  means: `means = {harbour: statistics.mean(tides) for harbour, tides in ranges.items()}
for harbour, mean in means.items():
    print(f"{harbour:10} {mean:.2f} m")`,

  figure: `class BarChart(dict):
    def _repr_svg_(self):
        bars = "".join(
            f'<g transform="translate(0 {34 * row + 10})"><text x="8" y="17">{name}</text>'
            f'<rect x="90" width="{50 * value:.0f}" height="24" rx="3" fill="#0f766e"/>'
            f'<text x="{50 * value + 98:.0f}" y="17">{value:.1f} m</text></g>'
            for row, (name, value) in enumerate(self.items())
        )
        frame = 'width="500" height="112" font-family="sans-serif" font-size="14"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{bars}</svg>'

BarChart(means)`,

  failure: `print(means["Westhaven"])`,

  abandoned: `means = {harbour: max(tides) for harbour, tides in ranges.items()}
print("Peaks instead of means:", round(means["Saltmere"], 2))`,

  forked: `print("Median at Saltmere:", round(statistics.median(ranges["Saltmere"]), 2))`,

  conclusion: `widest = max(means, key=means.get)
print(f"{widest} has the widest mean range: {means[widest]:.2f} m")`,
};

const QUESTION = "Which files mention Saltmere?";

/** Works through a small analysis with a fork and a revert. The session needs a Python. */
export async function runSample(session: Session, say: (text: string) => void): Promise<void> {
  const { id, notebook } = session;
  const run = async (name: keyof typeof CELLS, purpose: string): Promise<void> => {
    const { number, status, jupyterOutputs } = await notebook.run(CELLS[name]);
    const shown = jupyterOutputs.map((output) => outputText(output).trimEnd());
    say(`Cell ${number} ${purpose}\n${indent(shown.join("\n"))}`);
    if (status !== (name === "failure" ? "error" : "ok"))
      throw new DemoError("sample_failed", `cell ${number} ended as ${status}`);
  };
  const settle = async ({ restored, missing }: Moved): Promise<string> => {
    if (restored.variables && missing.length === 0) return "restored its variables and files";
    return `replayed ${(await notebook.replay()).replayed} cells`;
  };

  await session.workspace.save(SAMPLE_FILE, Buffer.from(SAMPLE_CSV));
  const versionId = await session.cite(SAMPLE_FILE);
  say(`Wrote ${SAMPLE_FILE} and cited it as ${versionId.slice(0, 19)}…`);
  await run("load", "reads the file");
  await run("means", "uses the first cell's variables");
  await run("figure", "draws a figure");
  await run("failure", "fails, on purpose");

  const { id: checkpointId } = await notebook.checkpoint("Means and chart");
  say(`Saved checkpoint ${checkpointId}`);
  await run("abandoned", "takes a wrong turn");
  const forked = await notebook.fork(checkpointId, { name: "medians" });
  say(`Forked "medians" from ${checkpointId}; ${await settle(forked)}`);
  await run("forked", "runs on the fork");
  await notebook.openBranch(id);
  const reverted = await notebook.revert(checkpointId);
  say(`Reverted the root branch to ${checkpointId}; ${await settle(reverted)}`);
  await run("conclusion", "carries on");

  const { prose } = await session.questions.ask(QUESTION);
  say(`Asked a read-only child: ${QUESTION}\n${indent(prose)}`);
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "    ");
}

/** The first screen's one click. Resolves to the new session's id. */
export async function startSample({ runtimes, sessions }: Demo, python: string): Promise<string> {
  const { envId } = await runtimes.enable(python);
  const session = await sessions.create();
  await session.useRuntime("python", envId);
  await runSample(session, () => {});
  return session.id;
}
