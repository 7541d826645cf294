// Letter case is ignored throughout, since macOS and Windows open `.ENV` for `.env`.

/** Files that exist to hold credentials. As in `.gitignore`, each matches at any depth. */
export const HIDDEN_GLOBS: readonly string[] = [
  ...[".env", ".env.*", "*.env", ".envrc", ".Renviron", ".npmrc", ".netrc", "_netrc", ".pgpass"],
  ...[".pypirc", ".git-credentials", ".mcp.json", ".aws/credentials", ".ssh"],
  ...["rsa", "dsa", "ecdsa", "ecdsa_sk", "ed25519", "ed25519_sk"].map((kind) => `id_${kind}`),
  ...["*.pem", "*.key", "*.p12", "*.pfx", "secrets.toml", "kaggle.json"],
];

/** They match a hidden glob, but show a file's form without its values. */
export const SAMPLE_GLOBS: readonly string[] = ["example", "sample", "template"].flatMap((kind) => [
  `.env.${kind}`,
  `.env.*.${kind}`,
  `${kind}.env`,
  `*.${kind}.env`,
]);

/** What other programs run without asking, when they next open the folder. */
export const GUARDED_NAMES: readonly string[] = [
  ...[".git", "node_modules", ".mcp.json", ".claude", ".codex", ".gemini", ".cursor"],
  ...[".vscode", ".idea", ".Rprofile", ".envrc"],
];

/** A folder that holds one of these is a Python or conda environment, and is guarded too. */
export const ENVIRONMENT_MARKS: readonly string[] = ["pyvenv.cfg", "conda-meta"];

function pathMatcher(globs: readonly string[], ending: string): RegExp {
  const sources = globs.map((glob) => glob.replaceAll(".", "\\.").replaceAll("*", "[^/]*"));
  return new RegExp(`(?:^|/)(?:${sources.join("|")})${ending}`, "i");
}

const HIDDEN = pathMatcher(HIDDEN_GLOBS, "$");
const SAMPLE = pathMatcher(SAMPLE_GLOBS, "$");
const IN_KEY_FOLDER = pathMatcher([".ssh"], "/");
const GUARDED = pathMatcher(GUARDED_NAMES, "(?:/|$)");

/**
 * Whether the file at a relative path, written with `/`, holds credentials. Of folders, only `.ssh`
 * hides what is in it: one named `.env` is usually a virtual environment.
 */
export const isHidden = (path: string): boolean =>
  (HIDDEN.test(path) && !SAMPLE.test(path)) || IN_KEY_FOLDER.test(path);

/** Whether a relative path, written with `/`, has a guarded name or lies below one. */
export const isGuarded = (path: string): boolean => GUARDED.test(path);
