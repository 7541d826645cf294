import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { output, PIP, PYTHON, write } from "./setup.ts";

export function wheel(directory: string, name: string, version: string) {
  const info = `${name}-${version}.dist-info`;
  const files = {
    [`${name}.py`]: `VERSION = "${version}"\n`,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/RECORD`]: "",
  };
  const zip = zipSync(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [file, strToU8(text)])),
  );
  write(join(directory, `${name}-${version}-py3-none-any.whl`), zip);
  return directory;
}

const packed = new Map<string, Buffer>();

function tar(archive: string, flag: string, files: Record<string, string>) {
  const key = JSON.stringify([flag, files]);
  const known = packed.get(key);
  if (known) return void write(archive, known);
  const staging = `${archive}.files`;
  for (const [file, text] of Object.entries(files)) write(join(staging, file), text, 0o755);
  execFileSync("tar", [flag, archive, ...Object.keys(files)], { cwd: staging });
  rmSync(staging, { recursive: true });
  packed.set(key, readFileSync(archive));
}

/** A source package whose build runs some Python, and then gives an empty module. */
export function sourcePackage(directory: string, name: string, code: string) {
  const built = `${name}-1.0-py3-none-any.whl`;
  wheel(join(directory, "built"), name, "1.0");
  const bytes = readFileSync(join(directory, "built", built)).toString("hex");
  tar(join(directory, `${name}-1.0.tar.gz`), "-czf", {
    [`${name}-1.0/pyproject.toml`]:
      '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]',
    [`${name}-1.0/backend.py`]: `${code}
def build_wheel(folder, *_, **__):
  with open(folder + "/${built}", "wb") as file: file.write(bytes.fromhex("${bytes}"))
  return "${built}"`,
  });
  return directory;
}

/** A CRAN-like repository of source packages, from each one's R code. */
export function cran(directory: string, packages: Record<string, string>, version = "0.1.0") {
  const folder = join(directory, "src/contrib");
  const entries = Object.entries(packages).map(([name, code]) => {
    const entry = `Package: ${name}\nVersion: ${version}\n`;
    tar(join(folder, `${name}_${version}.tar.gz`), "-czf", {
      [`${name}/DESCRIPTION`]: `${entry}Title: Tiny\nDescription: Tiny.\nLicense: MIT\nAuthor: Tests\nMaintainer: Tests <tests@example.org>\n`,
      [`${name}/NAMESPACE`]: 'exportPattern(".")\n',
      [`${name}/R/code.R`]: code,
    });
    return entry;
  });
  write(join(folder, "PACKAGES"), entries.join("\n"));
  return `file://${directory}`;
}

interface CondaPackage {
  name: string;
  version?: string;
  depends?: string[];
  files?: Record<string, string>;
  postLink?: string;
}

export function condaChannel(directory: string, packages: CondaPackage[]) {
  const records = packages.map(({ name, version = "1.0", depends = [], files = {}, postLink }) => {
    const payload = {
      [`share/${name}.txt`]: version,
      ...files,
      ...(postLink && { [`bin/.${name}-post-link.sh`]: postLink }),
    };
    const index = { name, version, build: "0", build_number: 0, depends, subdir: "noarch" };
    const file = `${name}-${version}-0.tar.bz2`;
    const archive = join(directory, "noarch", file);
    tar(archive, "-cjf", {
      "info/index.json": JSON.stringify(index),
      "info/files": Object.keys(payload).join("\n"),
      ...payload,
    });
    const bytes = readFileSync(archive);
    return [
      file,
      { ...index, size: bytes.length, md5: createHash("md5").update(bytes).digest("hex") },
    ];
  });
  write(
    join(directory, "noarch/repodata.json"),
    JSON.stringify({ packages: Object.fromEntries(records) }),
  );
  for (const platform of ["linux-64", "linux-aarch64", "osx-arm64"])
    write(join(directory, platform, "repodata.json"), '{"packages":{}}');
  return pathToFileURL(directory).href;
}

let ours: string[] | undefined;

/** Our Python's version, and the folder of its library. */
function ourPython() {
  const program = "import os, sys; print(sys.version.split()[0], os.path.dirname(os.__file__))";
  ours ??= output(PYTHON, "-c", program).split(" ");
  const [release = "", stdlib = ""] = ours;
  return { release, stdlib, library: `lib/${stdlib.split("/").at(-1)}` };
}

/** The files of a conda package that holds one Python module. */
export const pythonModule = (name: string) => ({
  [`${ourPython().library}/site-packages/${name}.py`]: "",
});

/** A conda package that gives its prefix a real Python: a copy of ours, with the library linked or copied. */
export function condaPython(version?: string, copy = "ln -s"): CondaPackage {
  const { release, stdlib } = ourPython();
  const library = `$PREFIX/${ourPython().library}`;
  // Unpacked, as a zipped pip is compiled at each start. In site-packages, micromamba would run it too.
  const bundled = `${library}/ensurepip/_bundled/pip-0.whl`;
  return {
    name: "python",
    version: version ?? release,
    postLink: `cp "${PYTHON}" "$PREFIX/bin/python"
      mkdir -p "${library}/site-packages" "${bundled}"
      ${copy} "${PIP}" "${bundled}/"
      ${copy} "${stdlib}"/../libpython*.so* "$PREFIX/lib/"
      ${copy} $(ls -d "${stdlib}"/* | grep -v 'site-packages\\|EXTERNALLY\\|/test$\\|/config-\\|idlelib\\|ensurepip\\|tkinter\\|turtle\\|lib2to3\\|pydoc_data') "${library}/"`,
  };
}
