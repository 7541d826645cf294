// What the manuals expect their reader to have: some files, a model and a Jupyter server.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type Action,
  type Received,
  startServer,
} from "../../packages/readonly-child/src/testing/server.ts";
import { startJupyter } from "../../packages/runtime-registry/src/testing/jupyter-server.ts";

const HUB = "https://hub.example.org/user/NAME";
const LOCAL_MODEL = "http://127.0.0.1:11434/v1";

const RETRY_ANSWER = "A request is tried three times (src/retry.ts:1).";
const ASK_CHILD = {
  input: { task: "Where is the retry policy set?" },
  proof: RETRY_ANSWER,
  answer: RETRY_ANSWER,
};

/** The model calls the first of these that it is offered, and answers only if the result has `proof`. */
const TURNS = {
  investigate: ASK_CHILD,
  readonly_child: ASK_CHILD,
  grep: { input: { pattern: "TRIES", path: "src" }, proof: "TRIES = 3", answer: RETRY_ANSWER },
  run_cell: {
    input: {
      code: "import csv\nmax(csv.DictReader(open('sales.csv')), key=lambda r: int(r['sold']))['item']",
    },
    proof: "'spelt'",
    answer: "Spelt sells best.",
  },
};

function reply({ body, results }: Received): Action {
  const offered = JSON.stringify(body.tools ?? []);
  const turn = Object.entries(TURNS).find(([tool]) => offered.includes(`"name":"${tool}"`));
  if (!turn) return { text: "Hello." };
  const [tool, { input, proof, answer }] = turn;
  if (results === 0) return { calls: [[tool, input]] };
  const result = JSON.stringify((body.input ?? body.messages).at(-1));
  return { text: result.includes(proof) ? answer : `Unexpected result: ${result}` };
}

export interface StandIns {
  /** Gives a project its files. `fillIn` puts real paths and loopback addresses in place of the manuals' own. */
  furnish(project: string): { env: Record<string, string>; fillIn(code: string): string };
  stop(): Promise<void>;
}

export async function startStandIns(): Promise<StandIns> {
  const tools = process.env.BENCHWORK_CONDA_ENV;
  if (!tools) throw new Error("The examples need Jupyter. Run `source .ci/tools` first.");
  const jupyter = await startJupyter(tools, { base: new URL(HUB).pathname });
  const models = await startServer();
  const { baseURL } = models.play(reply);
  const files = {
    "src/retry.ts": "export const TRIES = 3;\n",
    "data/sales.csv": "item,sold\nrye,3\nspelt,12\n",
    ".pi/models.json": JSON.stringify({ providers: { anthropic: { baseUrl: dirname(baseURL) } } }),
  };
  return {
    furnish(project) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(project, name)), { recursive: true });
        writeFileSync(join(project, name), text);
      }
      const env = {
        ANTHROPIC_API_KEY: "scripted",
        ANTHROPIC_BASE_URL: baseURL,
        OPENAI_API_KEY: "scripted",
        OPENAI_BASE_URL: baseURL,
        JUPYTER_TOKEN: jupyter.token,
        PI_CODING_AGENT_DIR: join(project, ".pi"),
        PI_OFFLINE: "1",
        // Keeps the registry's default root out of the developer's own data folder.
        XDG_DATA_HOME: join(project, ".data"),
      };
      const fillIn = (code: string): string =>
        code
          .replaceAll(HUB, jupyter.address)
          .replaceAll(LOCAL_MODEL, baseURL)
          .replaceAll("/path/to/your-project", project);
      return { env, fillIn };
    },
    async stop() {
      models.close();
      await jupyter.stop();
    },
  };
}
