// Lists the packages that a check loaded, in the forms that installers take.
import type { NotebookLanguage, Session } from "@benchwork/runtime-registry";
import * as z from "zod";

const listSchema = z.array(
  z.tuple([z.string().regex(/^[\w.-]+$/), z.string().regex(/^[\w.+!-]+$/), z.string().optional()]),
);

export interface Environment {
  language: NotebookLanguage;
  version: string;
  /** A third item marks a package that came from a folder or a URL, which no index has. */
  packages: z.infer<typeof listSchema>;
}

/**
 * Each prints its language's version, and then a package on each line. A cell may have redirected
 * `sys.stdout`, but ipykernel passes on the original too late.
 */
const PROBES: Record<NotebookLanguage, string> = {
  python: `exec("""
import importlib.metadata, json, sys
loaded = {name.partition(".")[0] for name in sys.modules}
out = sys.stdout if type(sys.stdout).__module__.startswith("ipykernel") else sys.__stdout__
out.write("python %d.%d\\\\n" % sys.version_info[:2])
for found in importlib.metadata.distributions():
    listed = found.read_text("top_level.txt") or found.read_text("RECORD") or ""
    if loaded & ({line.split("/")[0].split(".")[0] for line in listed.split()} - {"", "__pycache__"}):
        origin = json.loads(found.read_text("direct_url.json") or "{}")
        is_local = origin and (found.read_text("INSTALLER") or "").strip() != "conda"
        out.write("%s %s%s\\\\n" % (found.metadata["Name"], found.version, " local" if is_local else ""))
out.flush()
""", {})`,
  r: `local(envir = new.env(parent = baseenv()), {
  cat("r ", R.version$major, ".", sub("[.].*", "", R.version$minor), "\\n", sep = "")
  for (name in loadedNamespaces()) {
    found <- utils::packageDescription(name)
    if (!identical(found$Priority, "base")) cat(name, " ", found$Version, "\\n", sep = "")
  }
})`,
};

/** Runs code of our own in a session. Gives nothing if it fails. */
export async function printedBy(
  session: Session,
  language: NotebookLanguage,
  code: string,
): Promise<string | undefined> {
  const { jupyterOutputs, ok } = await session.run(language, code);
  const texts = jupyterOutputs.map((each) =>
    "name" in each && each.name === "stdout" ? each.text : "",
  );
  return ok ? texts.join("") : undefined;
}

/** Gives none if the kernel cannot say. */
export async function environmentOf(
  session: Session,
  language: NotebookLanguage,
): Promise<Environment[]> {
  const text = (await printedBy(session, language, PROBES[language])) ?? "";
  const { data } = listSchema.safeParse(
    text
      .trim()
      .split("\n")
      .map((line) => line.trim().split(" ")),
  );
  const [[, version] = [], ...packages] = data ?? [];
  const unique = [
    ...new Map(packages.reverse().map((each) => [each[0].toLowerCase(), each])).values(),
  ];
  return version ? [{ language, version, packages: unique.sort() }] : [];
}

/** By file name. conda takes the Python packages from PyPI, since it knows some by other names. */
export function packageLists(environments: Environment[]): Record<string, string> {
  const lists: Record<string, string[]> = {};
  const conda: string[] = [];
  for (const { language, version, packages } of environments) {
    if (language === "python") {
      const lines = packages.map(([name, version, local]) =>
        local
          ? `# ${name} ${version} came from a folder or a URL`
          : `${name}==${version.replace(/\+.*/, "")}`,
      );
      lists["requirements.txt"] = [`# For Python ${version}`, ...lines];
      conda.push(`python=${version}`, "pip", "pip: [-r requirements.txt]");
    } else {
      const installs = packages.map(([name, version]) => `need("${name}", "${version}")`);
      lists["install.R"] = [
        `# For R ${version}`,
        "need <- function(name, version) {",
        "  if (nzchar(system.file(package = name)) && packageVersion(name) == version) return(invisible())",
        '  if (!requireNamespace("remotes", quietly = TRUE)) install.packages("remotes")',
        '  remotes::install_version(name, version, upgrade = "never")',
        "}",
        ...installs,
      ];
      const pinned = packages.map(
        ([name, version]) => `r-${name.toLowerCase()}=${version.replaceAll("-", "_")}`,
      );
      conda.unshift(`r-base=${version}`, "r-irkernel", ...pinned);
    }
  }
  if (conda.length > 0)
    lists["environment.yml"] = [
      "name: hand-over",
      "channels: [conda-forge]",
      "dependencies:",
      ...conda.map((line) => `  - ${line}`),
    ];
  return Object.fromEntries(
    Object.entries(lists).map(([name, lines]) => [name, `${lines.join("\n")}\n`]),
  );
}
