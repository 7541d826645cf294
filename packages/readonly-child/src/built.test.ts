import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { type Script, THREE_CALLS } from "./testing/server.ts";
import { API_KEY, createWorld } from "./testing/world.ts";

const { cwd, newFolder, node, play } = await createWorld();
const pathOf = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

test("50 children with one runId overwrite nothing and leave nothing running", async () => {
  const { baseURL } = play(
    ({ results, body }) =>
      (results < 3 ? THREE_CALLS[results] : { text: body.messages[1].content }) ?? {},
  );
  const scratchDir = newFolder();
  const { stdout, stderr } = await node([pathOf("testing/crowd.mjs"), cwd, baseURL, scratchDir]);
  expect(stderr).toBe("");
  const answers = Array.from({ length: 50 }, (_, index) => `task ${index}`);
  expect(JSON.parse(stdout)).toEqual({ answers, left: [], listeners: 0 });
  expect(readdirSync(join(scratchDir, "shared"))).toHaveLength(50);
});

describe("the command", () => {
  function command(script: Script, args: string[], env = {}) {
    const { baseURL, requests } = play(script);
    return Object.assign(
      node(
        [
          pathOf("../dist/cli.js"),
          ...args,
          "--cwd",
          cwd,
          "--model",
          "local",
          "--base-url",
          baseURL,
        ],
        env,
      ),
      { requests },
    );
  }

  test("prints the answer, and its progress on stderr", async () => {
    const running = command(THREE_CALLS, ["-", "--verbose"], { OPENAI_API_KEY: API_KEY });
    running.child.stdin?.end("\uFEFFWhere is the café?");
    const { stdout, stderr, code } = await running;
    expect([stdout, code]).toEqual(["The needle is in src/a.ts:2.\n", 0]);
    expect(stderr).toContain('turn 2: 100 tokens in, 10 out\ngrep {"pattern":"needle"}\n');
    expect(running.requests[0]?.body.messages[1].content).toBe("Where is the café?");
    expect(running.requests[0]?.headers.authorization).toBeUndefined();
  });

  test("--json gives the hand-off", async () => {
    const { stdout } = await command(
      [{ text: "0123456789" }],
      ["Count", "--json", "--cap", "4", "--no-stream"],
    );
    expect(JSON.parse(stdout)).toMatchObject({
      ok: true,
      prose: "0123",
      structured: { bytesTotal: 10 },
    });
  });

  test("a failure exits 1 with its code, and wrong usage 2", async () => {
    expect(
      await command([{ status: 401 }], ["Count"], { READONLY_CHILD_API_KEY: API_KEY }),
    ).toEqual({
      stdout: "",
      stderr: "readonly-child: provider: HTTP 401: Refused the key [redacted]\n",
      code: 1,
    });
    expect((await command([], ["Count", "--cap", "lots"])).code).toBe(2);
  });

  test("Ctrl-C aborts", async () => {
    const running = command(() => {
      running.child.kill("SIGINT");
      return { fault: "stall" };
    }, ["Count"]);
    expect(await running).toMatchObject({ code: 1, stderr: "readonly-child: aborted: aborted\n" });
  });
});
