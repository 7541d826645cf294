import type { Located } from "./root.ts";

/** The flags for a glob, and for the other forms that a model may have meant by it. */
export function globArguments(glob: string, place: Located): string[] {
  const [, negation = "", pattern = ""] = /^(!?)(.*)$/s.exec(glob) ?? [];
  // A leading # would make the glob a comment, which matches everything.
  const globs = [pattern.replace(/^\.\//, "/").replace(/^#/, "[#]")];
  // A glob counts from the searched folder, but models also write it from the root or in full.
  for (const folder of [place.relative, `./${place.relative}`, place.real]) {
    if (pattern.startsWith(`${folder}/`)) globs.push(pattern.slice(folder.length));
  }
  const lookAlikes = globs
    // In `*.{md, py}`, the space would be part of the second name.
    .flatMap((each) => [each, each.replace(/\{[^{}]*\}/g, (list) => list.replace(/, +/g, ","))])
    .map((each) => (/[[{\\]/.test(each) ? each : each.replace(/\p{Zs}/gu, "{$&, ,\u00a0,\u202f}")))
    .flatMap((each) => [each, each.normalize("NFC"), each.normalize("NFD")]);
  return [...new Set(lookAlikes)].map((each) => `--glob=${negation}${each}`);
}

/** The flags for each glob of a list such as `*.ts,*.tsx`, in any case, at any depth or as a folder. */
export function looseGlobArguments(glob: string): string[] {
  const parts = glob.match(/(?:\\.|\{[^}]*\}|\[[^\]]*\]|[^\s,;|])+/g) ?? [];
  return parts
    .map((part) => `**/${part.replace(/^\.?\/|\/$/g, "")}`)
    .flatMap((part) => [`--iglob=${part}`, `--iglob=${part}/**`]);
}
