import { expect, test } from "vitest";
import { stringifyTrajectory } from "../../index.ts";
import { importLog, importLogs } from "../index.ts";

const call =
  '{"tool_call_id":"c","function_name":"f","arguments":{"n":12345678901234567891,"url":"§"}}';
const document = (url = "") =>
  `{"schema_version":"ATIF-v1.6","session_id":"s","agent":{"name":"a","version":"1","model_name":"m"},"steps":[{"step_id":1,"source":"agent","message":"","tool_calls":[${call.replace("§", url)}],"metrics":{"prompt_tokens":3}}],"final_metrics":{"total_cost_usd":0,"extra":{"own":1}}}`;

test("a trajectory comes back as it was, but for its credentials", async () => {
  const { trajectory, ...rest } = await importLog(document("db://ann:hunter2@x"));
  expect(rest).toEqual({ format: "atif", masked: 1, warnings: [] });
  expect(stringifyTrajectory(trajectory)).toBe(document("db://ann:[masked]@x"));
});

test("a trajectory can be priced", async () => {
  const prices = { m: { input_cost_per_token: 2, output_cost_per_token: 0 } };
  const { trajectory } = await importLog(document(), { prices });
  expect(trajectory.final_metrics).toMatchObject({ total_cost_usd: 6, extra: { own: 1 } });
});

test("trajectories on several lines are several runs", async () => {
  const open = () => `${document()}\n${document()}`;
  const parts = [];
  for await (const { ok, part } of importLogs([{ name: "a", open }])) parts.push(ok && part);
  expect(parts).toEqual([1, 2]);
});
