import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export default async ({ load, bin }) => {
  const { AtifExportError, exportTrajectory, validateTrajectory } = await load();
  const { importLog } = await load("import");
  const { validateFile, writeTrajectoryFile } = await load("node");

  const common = { conversationId: "c", createdAt: "2026-03-01T09:00:00Z" };
  const toolSteps = [
    { callId: "1", toolName: "track", sequence: 0, rawArguments: '{"id":12345678901234567890}' },
  ];
  const { trajectory } = exportTrajectory(
    {
      conversation: { id: "c" },
      messages: [{ ...common, id: "m", role: "user", content: "Where is my order?" }],
      turns: [{ ...common, id: "t", toolSteps }],
    },
    { computeDigests: true },
  );
  assert.deepEqual(validateTrajectory(trajectory, { strict: true }).findings, []);

  await writeTrajectoryFile("smoke.json", trajectory);
  assert.equal((await validateFile("smoke.json")).valid, true);
  assert.match(readFileSync("smoke.json", "utf8"), /"id":12345678901234567890/);
  assert.equal(JSON.parse(await bin(["stats", "--json", "smoke.json"]))[0].toolCalls, 1);

  assert.equal(
    (await importLog('[{"role":"user","content":"Hi"}]')).trajectory.steps[0].message,
    "Hi",
  );
  await assert.rejects(importLog("no log"), AtifExportError);
};
