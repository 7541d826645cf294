// The peer of `stats`: parses each line of each log in a folder, and keeps nothing.
import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const folder = process.argv[2];
for (const name of readdirSync(folder, { recursive: true }).filter((each) =>
  each.endsWith(".jsonl"),
)) {
  for await (const line of createInterface({ input: createReadStream(join(folder, name)) })) {
    try {
      JSON.parse(line);
    } catch {
      // A real log may have a torn line.
    }
  }
}
