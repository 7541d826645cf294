export { figuresIn } from "./cli/files.ts";
