import { readCondaPrefix } from "./conda.ts";
import { type Disk, executableProblem } from "./disk.ts";
import type { Installation } from "./runtime.ts";

export const R_NAME = /^R(script)?(\.exe)?$/;

const UNVERSIONED_FRAMEWORK = /\/R\.framework\/Resources\/?$/;

export async function identifyR(disk: Disk, executable: string): Promise<Installation> {
  const { fs, path, windows } = disk;
  const real = await fs.realpath(executable);
  if (real === undefined)
    return { ...bare(executable), ...(await executableProblem(disk, executable)) };
  if (windows) return identifyHome(disk, real.replace(/\\bin(\\(x64|i386))?\\[^\\]+$/i, ""));

  // Rscript is a compiled program; the script beside it names the home of both.
  const script = path.basename(real) === "Rscript" ? path.join(path.dirname(real), "R") : real;
  const declared = /^\s*R_HOME_DIR=["']?(\/[^"'\r\n]*)/m.exec((await fs.read(script)) ?? "")?.[1];
  if (declared === undefined) {
    return {
      ...bare(script),
      problem: `${script} is not R's start-up script: it sets no R_HOME_DIR.`,
    };
  }
  const home = await fs.realpath(declared.trim());
  const ownHome = path.resolve(script, "../..");
  if (
    UNVERSIONED_FRAMEWORK.test(declared) &&
    ownHome.includes("/R.framework/Versions/") &&
    home !== ownHome
  ) {
    const problem = `${script} starts whichever R is current in R.framework, and that is not this one.`;
    return { ...(await identifyHome(disk, ownHome)), problem };
  }
  if (home === undefined) {
    return {
      ...bare(script),
      problem: `${script} names the R home ${declared}, which does not exist.`,
      missing: true,
    };
  }
  return identifyHome(disk, home);
}

function bare(executable: string): Installation {
  return { language: "r", kind: "standalone", envId: executable, interpreterPath: executable };
}

function identifyHome(disk: Disk, rHome: string): Promise<Installation> {
  const { fs, path, windows } = disk;
  return disk.once(`r ${rHome}`, async () => {
    const envId = path.join(rHome, windows ? "bin/R.exe" : "bin/R");
    const x64 = path.join(rHome, "bin/x64/R.exe");
    const interpreterPath = windows && (await fs.stat(x64)) ? x64 : envId;
    const markerFile = path.join(rHome, "library/utils/DESCRIPTION");
    const prefix = path.resolve(rHome, "../..");
    const [conda, description, state] = await Promise.all([
      readCondaPrefix(disk, prefix),
      fs.read(markerFile),
      executableProblem(disk, interpreterPath),
    ]);
    return {
      ...bare(envId),
      interpreterPath,
      baseExecutable: envId,
      rHome,
      markerFile,
      version:
        /^Built:\s*R ([\d.]+)/m.exec(description ?? "")?.[1] ?? (await headerVersion(disk, rHome)),
      ...(conda?.r ? { kind: conda.kind, name: conda.name, prefix } : { prefix: rHome }),
      ...state,
    };
  });
}

async function headerVersion({ fs, path }: Disk, rHome: string): Promise<string | undefined> {
  const header = (await fs.read(path.join(rHome, "include/Rversion.h"))) ?? "";
  const major = /R_MAJOR\s+"(\d+)"/.exec(header)?.[1];
  const minor = /R_MINOR\s+"([\d.]+)"/.exec(header)?.[1];
  return major && minor && `${major}.${minor}`;
}
