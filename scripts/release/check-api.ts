// Compares each built package's exports and flags with its api.txt. With --write, updates the file.
import { readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { parseArgs } from "node:util";
import ts from "typescript";
import { describeExports } from "./describe-types.ts";
import { type Package, packages, run } from "./workspace.ts";

function describeLibrary({ name, dir, subpaths, manifest }: Package): string[] {
  const files = subpaths.map((subpath) => {
    const [, types = ""] = /"([^"]+\.d\.ts)"/.exec(JSON.stringify(manifest.exports[subpath])) ?? [];
    return join(dir, types);
  });
  const program = ts.createProgram(files, {
    strict: true,
    types: ["node"],
    module: ts.ModuleKind.NodeNext,
  });
  return subpaths.flatMap((subpath, at) => [
    `\n## ${posix.join(name, subpath)}\n`,
    ...describeExports(files[at] as string, files, program),
  ]);
}

function describeCommands(dir: string, path: string[] = []): string[] {
  const help = run(dir, "node", "dist/cli.js", ...path, "--help");
  const usage = /^Usage: (.*)/.exec(help)?.[1];
  const flags = help.match(/(?<=^ {2})(-\w, )?--[\w-]+( [<[]\S+)?/gm) ?? [];
  const commands =
    help
      .split("Commands:\n")[1]
      ?.split("\n\n")[0]
      ?.match(/(?<=^ {2})(?!help\b)[a-z][\w-]*/gm) ?? [];
  return [
    `\n## $ ${usage}\n`,
    ...flags,
    ...commands.flatMap((command) => describeCommands(dir, [...path, command])),
  ];
}

const { values, positionals } = parseArgs({
  options: { write: { type: "boolean" } },
  allowPositionals: true,
});
for (const pkg of packages(positionals)) {
  const file = join(pkg.dir, "api.txt");
  const header =
    "# The public API, written by `pnpm api --write`. A changed or removed line may be a break.";
  const current = `${[header, ...describeLibrary(pkg), ...describeCommands(pkg.dir)].join("\n")}\n`;
  if (values.write) {
    writeFileSync(file, current);
  } else if (readFileSync(file, "utf8") !== current) {
    console.error(
      `${pkg.id}: the API differs from api.txt. Run \`pnpm api --write\` and review the diff.`,
    );
    process.exitCode = 1;
  }
}
