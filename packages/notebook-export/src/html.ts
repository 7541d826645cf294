export { type RenderOptions, renderMarkdown, renderOutput, texContexts } from "./render/page.ts";
export { outputStyles } from "./render/styles.ts";
export type { TexContext } from "./render/tex.ts";
