import { join } from "node:path";
import { setImmediate as tick } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createMemoryStore, openRegistry } from "../index.ts";
import { scratch, write } from "../testing/setup.ts";

/** Answers probes and installs in a few milliseconds, and says where each install landed. */
function quickVenv(prefix: string) {
  const site = join(prefix, "site");
  write(join(prefix, "pyvenv.cfg"), "version = 3.12.0");
  write(join(site, "pip/__main__.py"), "");
  write(join(site, "x-1.dist-info/METADATA"), "Name: x\nVersion: 1\n");
  const answer = JSON.stringify({ version: "3.12.0", home: prefix, libraries: [site] });
  const script = `#!/bin/sh
    case "$*" in *" install "*) echo "$0";; *) echo 'runtime-probe ${answer}';; esac`;
  return write(join(prefix, "bin/python"), script, 0o755);
}

const step = fc.record({
  action: fc.constantFrom(
    "run",
    "run",
    "run",
    "run",
    "bind",
    "switch",
    "switch",
    "disable",
    "force",
    "enable",
    "enable",
    "install",
    "list",
    "restart",
  ),
  session: fc.nat(1),
  runtime: fc.nat(2),
  /** Steps overlap unless one is awaited. */
  pause: fc.constantFrom(0, 0, 3, 40, "await"),
});

/** The race that matters most, which must not be left to chance. */
const SWITCH_UNDER_A_QUEUE = [...Array(8).fill("run"), "switch"].map((action) => ({
  action,
  session: 0,
  runtime: 1,
  pause: 0,
}));

/** Nor may a cancelled cell, which on a busy machine random steps do not always produce. */
const FORCE_UNDER_A_CELL = [
  { action: "run", session: 0, runtime: 0, pause: "started" },
  { action: "force", session: 0, runtime: 0, pause: 0 },
];

test("under random overlapping operations, work reaches its receipt's runtime or none", async () => {
  const dir = scratch("rr-");
  const ids = ["a", "b", "c"].map((name) => quickVenv(join(dir, name)));
  const seen = new Set();

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (steps) => {
      const ranOn = new Map();
      const kernels = new Set();
      const installing = new Set();
      const forbidden = new Set();
      const violations = [];
      const started = withResolvers();
      const isHeld = steps === FORCE_UNDER_A_CELL;

      async function startKernel({ interpreterPath }) {
        const exit = withResolvers();
        const kernel = {
          state: "idle",
          exited: exit.promise,
          async execute(code) {
            ranOn.set(code, interpreterPath);
            if (kernel.state !== "idle")
              violations.push(`${code} went to a ${kernel.state} kernel`);
            if (forbidden.has(interpreterPath)) violations.push(`${code} ran after a drain`);
            kernel.state = "busy";
            started.resolve();
            for (let turns = 0; (isHeld || turns < 30) && kernel.state === "busy"; turns++) {
              if (installing.has(interpreterPath)) violations.push(`${code} ran during an install`);
              await tick();
            }
            const stateLost = kernel.state === "dead";
            if (!stateLost) kernel.state = "idle";
            return {
              status: stateLost ? "cancelled" : "ok",
              outputs: [],
              truncated: false,
              stateLost,
              durationMs: 0,
            };
          },
          async stop() {
            kernel.state = "dead";
            kernels.delete(kernel);
            exit.resolve();
          },
        };
        kernels.add(kernel);
        await tick();
        return kernel;
      }

      const registry = await openRegistry({
        root: join(dir, "root"),
        store: createMemoryStore(),
        startKernel,
      });
      const sessions = [registry.session("0"), registry.session("1")];
      for (const id of ids) await registry.enable(id).then(() => registry.authorize(id));
      await sessions[0].bind("python", ids[0]);
      const enables = ids.map(() => ({ begun: 0, ended: 0 }));

      async function perform({ action, session: which, runtime }, index) {
        const session = sessions[which];
        const id = ids[runtime];
        const count = enables[runtime];
        if (action === "run") {
          const { status, code, target } = await session.run("python", `cell ${index}`);
          seen.add(code ?? status);
          expect(ranOn.get(`cell ${index}`)).toBe(
            status === "refused" ? undefined : target.runtimeId,
          );
        } else if (action === "install") {
          const result = await session.install("python", ["x"], {
            onProgress: ({ phase, message }) => {
              if (phase === "installing" && ids.includes(message)) installing.add(message);
              if (phase === "verifying") installing.clear();
            },
          });
          if (result.ok) seen.add("installed");
          if (result.ok || result.log) expect(result.log.trim()).toBe(result.target.runtimeId);
        } else if (action === "enable") {
          count.begun++;
          forbidden.delete(id);
          await registry.enable(id);
          count.ended++;
        } else if (action === "disable" || action === "force") {
          const before = count.ended;
          await (await registry.disable(id, { force: action === "force" })).drained;
          if (count.begun === before) forbidden.add(id);
        } else if (action === "list") await registry.packages(id);
        else if (action === "restart") await session.restart();
        else await session[action]("python", id);
      }

      const pending = [];
      for (const [index, each] of steps.entries()) {
        pending.push(Promise.allSettled([perform(each, index)]));
        if (each.pause === "await") await pending.at(-1);
        else if (each.pause === "started") await started.promise;
        else for (let turns = 0; turns < each.pause; turns++) await tick();
      }
      const failures = (await Promise.all(pending))
        .flat()
        .filter(({ status }) => status === "rejected");
      await registry.close();
      expect({ failures, violations, kernels: kernels.size }).toEqual({
        failures: [],
        violations: [],
        kernels: 0,
      });
    }),
    { seed: 20, numRuns: 30, examples: [[SWITCH_UNDER_A_QUEUE], [FORCE_UNDER_A_CELL]] },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      "ok",
      "cancelled",
      "installed",
      "RUNTIME_BINDING_UNAVAILABLE",
      "RUNTIME_TARGET_CHANGED",
    ]),
  );
});

function withResolvers() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
