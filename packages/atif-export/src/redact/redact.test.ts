import { expect, test } from "vitest";
import { createTrajectoryBuilder } from "../import/index.ts";
import { redactTrajectory } from "../index.ts";
import { LOG_WRITERS, SAMPLE_TURNS } from "../testing/log-writers.ts";
import { imported } from "../testing/logs.ts";
import { expectStrictlyValid } from "../testing/records.ts";

// Put together here, so that no scanner takes this file for a leak.
const filler = "Ab3".repeat(12);
const keyLine = (word: string) => `-----${word} RSA PRIVATE KEY-----`;

function redactText(message: string) {
  const builder = createTrajectoryBuilder({ redact: true });
  builder.addStep({ source: "user", message });
  return String(builder.build().trajectory.steps[0]?.message).replaceAll(
    /\[redacted:(\w+):\d+\]/g,
    "<$1>",
  );
}

test.each([
  [`key sk-ant-${filler}.`, "key <api_key>."],
  [`"a\\nghp_${filler}"`, '"a\\n<token>"'],
  [`${keyLine("BEGIN")}\n${filler}\n${keyLine("END")} ok`, "<private_key> ok"],
  [`${keyLine("BEGIN")}\n${filler}\n${filler}\n(cut)`, "<private_key>\n(cut)"],
  ["postgres://ann:p@ss@db/x", "postgres://ann:<url_password>@db/x"],
  [`Authorization: Bearer ${filler}`, "Authorization: Bearer <token>"],
  ["mysql --db-password hunter2 x", "mysql --db-password <secret> x"],
  ["DB_PASSWORD=hunter2! run", "DB_PASSWORD=<secret> run"],
  ['{\\"api_key\\": \\"two words\\"}', '{\\"api_key\\": \\"<secret>\\"}'],
  ["curl -u ann:pw https://x.test", "curl -u ann:<secret> https://x.test"],
  ["curl x.test?a&b \\\n  -sSuann:pw", "curl x.test?a&b \\\n  -sSuann:<secret>"],
  ["curl --proxy-user='ann:two words' x", "curl --proxy-user='ann:<secret>' x"],
  ['"curl --user \\"ann:pw\\" x"', '"curl --user \\"ann:<secret>\\" x"'],
  ["mysql -u root -phunter db", "mysql -u root -p<secret> db"],
  ["sshpass -p hunter ssh x", "sshpass -p <secret> ssh x"],
  ["docker login -u ann -p hunter", "docker login -u ann -p <secret>"],
  ['curl -H "X-Api-Key: abcdefgh" x', 'curl -H "X-Api-Key: <secret>" x'],
  ["> Authorization: abcdefgh\r\n> Host: x", "> Authorization: <secret>\r\n> Host: x"],
  ["Cookie: sid=abc; theme=dark\nHost: x", "Cookie: <secret>\nHost: x"],
  ["db:\n  password: hunter\n  port: 5", "db:\n  password: <secret>\n  port: 5"],
  ["/home/zoë/a and file:///Users/a.b.", "<home_folder>/a and file://<home_folder>."],
  ["C:\\\\Users\\\\Ann Lee\\\\a", "<home_folder>\\\\a"],
])("replaces %#", (text, expected) => expect(redactText(text)).toBe(expected));

test.each([
  "task-runner-with-a-very-long-name",
  "token: string",
  "the --token option",
  "docker run -u 1000:1000 image",
  "curl -u ann:$PASSWORD x",
  "mysql -u root -p db",
  "the secret: nobody knows",
  "max_tokens=100000",
  "https://example.com:8080/home/page",
  "TOKEN=$GITHUB_TOKEN",
])("leaves %s", (text) => expect(redactText(text)).toBe(text));

test("reaches arguments, keys and extra, and keeps numbers, distinct keys and the original", () => {
  const builder = createTrajectoryBuilder();
  builder.addStep({ source: "agent", extra: { list: [{ type: "/home/ann" }] } });
  builder.addCall({
    id: "c",
    name: "f",
    arguments: '{"/home/ann":12345678901234567891,"/home/bo":1.0,"password":"x"}',
  });
  const original = builder.build().trajectory;
  const { trajectory, redactions } = redactTrajectory(original);
  expect(expectStrictlyValid(trajectory)).toContain(
    '{"[redacted:home_folder:1]":12345678901234567891,"[redacted:home_folder:2]":1.0,"password":"[redacted:secret:3]"}',
  );
  expect(redactions).toEqual({ home_folder: 3, secret: 1 });
  expect(redactTrajectory(trajectory).redactions).toEqual({});
  expect(original.steps[0]?.tool_calls?.[0]?.arguments.password).toBe("x");
});

test("replaces each item of a list that is named as a secret", () => {
  const builder = createTrajectoryBuilder({ redact: true });
  builder.addStep({ source: "agent", extra: { api_keys: ["a", "b"], tokens: ["The", "cat"] } });
  expect(builder.build().trajectory.steps[0]?.extra).toEqual({
    api_keys: ["[redacted:secret:1]", "[redacted:secret:2]"],
    tokens: ["The", "cat"],
  });
});

test("a caller's rule that matches everything still leaves a valid document", async () => {
  const rules = [{ name: "word", pattern: /\w+/ }];
  const { text } = await imported(LOG_WRITERS.otel.write(SAMPLE_TURNS, []), { redact: { rules } });
  expect(text).not.toContain("<prompt");
});
