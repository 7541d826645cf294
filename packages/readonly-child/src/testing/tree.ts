import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** Written only where the child must never look. */
export const MARKER = "MARKER-4f1c-not-for-the-child";

export function writeTree(root: string, files: Record<string, string | Uint8Array>) {
  mkdirSync(root, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** A root named `app`, with a sibling that shares its prefix and every awkward kind of entry. */
export function makeAwkwardTree(parent: string) {
  writeTree(join(parent, "app-old"), { "secret.txt": `needle ${MARKER}\n` });
  const root = writeTree(join(parent, "app"), {
    "README.md": "# App\n",
    "..x": "two dots\n",
    "src/a.ts": "const one = 1;\nconst needle = 2;\n",
    "src/lib/b.ts": "// Needle\n",
    "data.bin": Buffer.from("needle\0binary"),
    ".env": `needle ${MARKER}\n`,
    ".env.local": `needle ${MARKER}\n`,
    ".env.example": "KEY=\n",
    "keys/server.pem": `needle ${MARKER}\n`,
    "keys/ID_RSA.pub": `needle ${MARKER}\n`,
    ".git/config": `needle ${MARKER}\n`,
  });
  const links = {
    "out-file": "../app-old/secret.txt",
    "out-dir": "../app-old",
    "out-missing": "../app-old/nothing",
    loop: "loop",
    "in-file": "src/a.ts",
    "in-dir": "src",
    "to-env": ".env",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  execFileSync("mkfifo", [join(root, "pipe")]);
  return root;
}

export function hashTree(folder: string): string {
  const hash = createHash("sha256");
  for (const name of readdirSync(folder).sort()) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    hash.update(`${name} ${stats.mode} ${stats.mtimeMs}`);
    if (stats.isDirectory()) hash.update(hashTree(path));
    else if (stats.isFile()) hash.update(readFileSync(path));
  }
  return hash.digest("hex");
}
