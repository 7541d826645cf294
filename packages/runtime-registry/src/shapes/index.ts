export { type JupyterOutput, jupyterOutputSchema, type MimeBundle } from "./jupyter.ts";
export { isEnvEnabled, type PackageTool, packageToolFor } from "./policy.ts";
export * from "./schemas.ts";
