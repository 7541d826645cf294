import { sep } from "node:path";
import { HIDDEN_GLOBS, SAMPLE_GLOBS } from "@benchwork/defaults/paths";
import picomatch from "picomatch";

export const DEFAULT_DENY: readonly string[] = Object.freeze([
  ...[".git", "id_rsa*", "id_ed25519*"],
  ...HIDDEN_GLOBS.map((glob) => (glob.includes("/") ? `**/${glob}` : glob)),
  ...SAMPLE_GLOBS.map((glob) => `!${glob}`),
]);

/**
 * Reads globs as a `.gitignore` does: one without a slash matches a name at any depth, a hidden
 * folder hides all below it, and a later `!glob` makes an exception.
 * The test takes a root-relative path with `/` separators.
 */
export function compileDeny(globs: readonly string[]): (path: string) => boolean {
  const rules = globs.map((glob) => {
    const hides = !glob.startsWith("!");
    const pattern = glob
      .slice(hides ? 0 : 1)
      .replace(/\/+$/, "")
      // picomatch reads parentheses as a regex group, but in `app/(auth)` they are part of the name.
      .replace(/\\.|[()]/g, (text) => (text.length === 1 ? `\\${text}` : text))
      .normalize();
    // Case is ignored because macOS and Windows open `.ENV` as `.env`; `s` lets `*` span a newline.
    const regex = picomatch.makeRe(pattern.replace(/^\.?\//, ""), {
      dot: true,
      noextglob: true,
      flags: "is",
    });
    return { hides, regex, isAnchored: pattern.includes("/") };
  });
  // A search asks about thousands of paths, and this clears nearly all of them at once.
  const anyRule = new RegExp(rules.map(({ regex }) => regex.source).join("|"), "is");
  const anchored = rules.filter(({ isAnchored }) => isAnchored);
  return (path) => {
    let prefix = "";
    return path
      .normalize()
      .split("/")
      .some((name) => {
        prefix += prefix ? `/${name}` : name;
        if (!anyRule.test(name) && !anchored.some(({ regex }) => regex.test(prefix))) return false;
        return (
          name !== "" &&
          rules.findLast((rule) => rule.regex.test(rule.isAnchored ? prefix : name))?.hides
        );
      });
  };
}

/** A leading slash means the root, so an absolute path into the root needs a second, anchored rule. */
export function withAbsolutePaths(globs: readonly string[], roots: readonly string[]): string[] {
  return globs.flatMap((glob) => {
    const negation = glob.startsWith("!") ? "!" : "";
    const path = glob.slice(negation.length).replaceAll(sep, "/");
    const root = roots.find((each) => path.startsWith(`${each.replaceAll(sep, "/")}/`));
    const inside = root === undefined ? "/" : path.slice(root.length);
    return inside === "/" ? glob : [glob, negation + inside];
  });
}
