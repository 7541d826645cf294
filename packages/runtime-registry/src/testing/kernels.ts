import { join } from "node:path";
import { type StartKernelOptions, startKernel } from "../kernels/index.ts";
import { afterUse, NEEDS_TOOLS, R, scratch, TOOLS, venv, write } from "./setup.ts";

const tools = !TOOLS && NEEDS_TOOLS;

/** Every way in which the built-in kernel runs. */
export const DRIVERS = {
  "bare Python": { language: "python", skip: false, find: () => venv(scratch()) },
  IPython: { language: "python", skip: tools, find: () => join(TOOLS, "bin/python") },
  "bare R": { language: "r", skip: tools, find: () => R },
  "R with repr": { language: "r", skip: tools, find: () => R },
} as const;
const NEWEST = process.env.BENCHWORK_NEWEST_PYTHON ?? "";
export const RUNTIMES = {
  ...DRIVERS,
  "the newest Python": {
    language: "python",
    skip: !NEWEST && "needs BENCHWORK_NEWEST_PYTHON",
    find: () => NEWEST,
  },
} as const;
export type Driver = keyof typeof DRIVERS;

export function launchOf(driver: Driver, cwd = scratch()) {
  const { language, find } = DRIVERS[driver];
  const interpreterPath = find();
  const env: Record<string, string | undefined> = {
    PATH: "/usr/bin:/bin",
    LC_ALL: "C.UTF-8",
    HOME: process.env.HOME,
  };
  if (driver === "bare R") {
    // A library that comes first, with an IRdisplay that cannot be loaded.
    env.R_LIBS = scratch();
    write(join(env.R_LIBS, "IRdisplay/DESCRIPTION"), "Package: IRdisplay\nVersion: 0.0\n");
  }
  return { language, runtimeId: interpreterPath, interpreterPath, cwd, env };
}

export async function start(driver: Driver, limits: StartKernelOptions = {}, cwd = scratch()) {
  const kernel = await startKernel(launchOf(driver, cwd), limits);
  afterUse(() => kernel.stop());
  return kernel;
}
