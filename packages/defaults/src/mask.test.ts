import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Masker, PREFIXED } from "./mask.ts";

// Put together here, so that no scanner takes this file for a leak.
const fill = (length: number, from = "aB3") => from.repeat(length).slice(0, length);
const github = `ghp_${fill(36)}`;
const aws = `AKIA${fill(16, "Q7Z")}`;
const google = `AIza${fill(35)}`;
const TOKENS = [
  `sk-ant-api03-${fill(93, "aB3-_")}AA`,
  `sk-proj-${fill(156)}`,
  `sk-${fill(48)}`,
  `sk_live_${fill(24)}`,
  aws,
  google,
  `gsk_${fill(52)}`,
  `xai-${fill(80)}`,
  `pplx-${fill(48)}`,
  `nvapi-${fill(64)}`,
  `r8_${fill(37)}`,
  `lsv2_pt_${fill(32, "a1")}_${fill(10, "b2")}`,
  `whsec_${fill(32)}`,
  `SG.${fill(22)}.${fill(43)}`,
  `GOCSPX-${fill(28)}`,
  github,
  `github_pat_${fill(22)}_${fill(59)}`,
  `glpat-${fill(20)}`,
  `hf_${fill(34, "aBc")}`,
  `npm_${fill(36)}`,
  `pypi-AgE${fill(150)}`,
  `ya29.${fill(120)}`,
  `xoxb-${fill(12, "12")}-${fill(12, "34")}-${fill(24)}`,
];
const pem = (options = {}) =>
  generateKeyPairSync("ec", { namedCurve: "P-521" })
    .privateKey.export({ type: "sec1", format: "pem", ...options })
    .trim();
const key = pem();
const mask = (text: string) => new Masker().text(text);

test("every row of the table has a sample here", () => {
  for (const [, prefix, rest] of PREFIXED) {
    const shape = new RegExp(`^${prefix.source}(?:${rest.source})$`);
    expect(
      TOKENS.some((token) => shape.test(token)),
      shape.source,
    ).toBe(true);
  }
});

test.each(TOKENS)("masks token %# wherever a word can start", (token) => {
  const places = [
    "§",
    "KEY=§\n",
    "'§',",
    '"a\\n§\\n"',
    "\x1b[1;32m§\x1b[0m",
    "\n+§",
    "\n-§",
    "key%3D§&",
    "é§",
  ];
  for (const place of places)
    expect(mask(place.replace("§", token))).toBe(place.replace("§", "[masked]"));
  expect(mask(`a${token}`)).toBe(`a${token}`);
  expect(mask(token.slice(0, 19))).toBe(token.slice(0, 19));
});

test.each([
  [key, "[masked]"],
  [pem({ cipher: "aes-128-cbc", passphrase: "p" }), "[masked]"],
  [key.replaceAll("\n", "\r\n"), "[masked]"],
  [key.replaceAll("\n", " "), "[masked]"],
  [key.replaceAll("\n", ""), "[masked]"],
  [JSON.stringify(JSON.stringify({ key })), JSON.stringify('{"key":"[masked]"}')],
  [key.replace(/^/gm, "    12→"), "    12→[masked]"],
  [key.replace(/^.*/gm, '"$&\\n" +'), '"[masked]\\n" +'],
  [`${key.slice(0, 200)}\n(cut)\n${key}`, "[masked]\n(cut)\n[masked]"],
  ["postgres://ann:p@ss#1@db/x ann@x.test", "postgres://ann:[masked]@db/x ann@x.test"],
  ["redis://:hunter2@db,ann@x.test", "redis://:[masked]@db,ann@x.test"],
  ["smtp://ann@x.test:$3cr!t@[::1]", "smtp://ann@x.test:[masked]@[::1]"],
  ['"mysql:\\/\\/ann:12345@db"', '"mysql:\\/\\/ann:[masked]@db"'],
  [`https://${github}:hunter2@x.test`, "https://[masked]:[masked]@x.test"],
])("masks a key block or a password: %#", (text, expected) => expect(mask(text)).toBe(expected));

test.each([
  ...[
    `\${PASSWORD}`,
    "$PGPASS",
    "{pw}",
    "{{ db.pw }}",
    "<password>",
    "%s",
    "%(pw)s",
    "%DB_PW%",
    "****",
    "password",
    "YOUR_PASSWORD",
    "'+pw+'",
  ].map((password) => `postgres://ann:${password}@db/x`),
  "http://localhost:8080?mail=ann@x.test",
  "ssh://git@x.test:org/repo@v1",
  `docker://alpine:3.8@sha256:${fill(64, "a1")}`,
  `ghp_${"x".repeat(36)}`,
  "AKIAIOSFODNN7EXAMPLE",
  "sk-admin-dashboard-component-wrapper-on-the-left",
  `${key.split("\n")[0]}\n...\n${key.split("\n").at(-1)}`,
  `if (text.startsWith("${key.split("\n")[0]}")) return cut(text, "${key.split("\n").at(-1)}");`,
  fill(64, "9fK2"),
])("leaves %s", (text) => expect(mask(text)).toBe(text));

test("leaves base64 whole, though it holds the shape of a key", () => {
  const line = fill(76);
  for (const token of [aws, google]) {
    for (const data of [
      `${line}/${token}+${line}`,
      `${line}\n${token}/a\n`,
      `${token}/${line}`,
      `${line}+${token}`,
    ]) {
      const page = `<img src="data:image/png;base64,${data}">`;
      expect(mask(page)).toBe(page);
    }
  }
  expect(mask(`iVBORw0KGgo${fill(2000)}\n${github}`)).toMatch(/\n\[masked\]$/);
});

test("masking twice changes nothing more", () => {
  const piece = fc.constantFrom(...TOKENS, key, key.slice(0, 150), "://", "a:b", ...'@:-_/+= \n"a');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const once = mask(pieces.join(""));
      expect(mask(once)).toBe(once);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("value copies only what changes, and keeps keys apart", () => {
  const kept = { list: [1, Number.NaN, "a"], bytes: new Uint8Array(2), error: new Error(github) };
  const data = { kept, by: { [github]: 1, [aws]: [google], "[masked]": 3 } };
  const before = structuredClone(data.by);
  const masker = new Masker();
  const masked = masker.value(data);
  expect(masked.by).toEqual({ "[masked] (2)": 1, "[masked] (3)": ["[masked]"], "[masked]": 3 });
  expect(masked.kept).toBe(kept);
  expect(masker.value(masked)).toBe(masked);
  expect(masker.count).toBe(3);
  expect(data.by).toEqual(before);
});

test("value finds a private key in a notebook's list of lines", () => {
  const lines = `before\n${key}\nafter`.split(/(?<=\n)/);
  expect(new Masker().value(lines)).toEqual(["before\n", "[masked]\n", "after"]);
});
