import { expect, test } from "vitest";
import { isGuarded, isHidden } from "./paths.ts";

test.each([
  ".env",
  "app/.env.local",
  "prod.env",
  ".RENVIRON",
  "home/.aws/credentials",
  ".ssh/config",
  "keys/id_ed25519",
  "server.key",
  ".streamlit/secrets.toml",
])("%s is hidden", (path) => expect(isHidden(path)).toBe(true));

test.each([
  ".env.example",
  ".env.local.sample",
  "template.env",
  "environment.yml",
  ".env/lib/site.py",
  "id_rsa.pub",
  "credentials",
  "monkey",
])("%s is not hidden", (path) => expect(isHidden(path)).toBe(false));

test("a guarded name guards what is below it, at any depth", () => {
  expect(["a/.git/hooks/pre-commit", ".VSCode", ".Rprofile"].every(isGuarded)).toBe(true);
  expect([".gitignore", "my.git/config", "claude"].some(isGuarded)).toBe(false);
});
