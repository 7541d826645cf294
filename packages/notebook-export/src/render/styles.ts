/**
 * The CSS for what `renderMarkdown` and `renderOutput` return, all under the class `nb-output`.
 * Colours follow the page's `color-scheme`. `:where` lets a cell's own styles win over these.
 */
export const outputStyles: string = `
.nb-output {
  --nb-line: light-dark(#d0d7de, #3d444d);
  --nb-shade: light-dark(#f6f8fa, #1c2128);
  --nb-muted: light-dark(#59636e, #9ea7b3);
  --nb-ansi-0: light-dark(#3e424d, #adb5bd);
  --nb-ansi-1: light-dark(#c4262e, #ff8a80);
  --nb-ansi-2: light-dark(#16762f, #6fdc8c);
  --nb-ansi-3: light-dark(#8a6100, #e8c350);
  --nb-ansi-4: light-dark(#0b5fcc, #82b8ff);
  --nb-ansi-5: light-dark(#8a3fc4, #d6a5ff);
  --nb-ansi-6: light-dark(#0e7480, #5fd4e0);
  --nb-ansi-7: var(--nb-muted);
  /* JupyterLab's names, which the styles of xarray and dask read. */
  --jp-content-font-color0: light-dark(#1f2328, #e6edf3);
  --jp-content-font-color2: var(--nb-muted);
  --jp-content-font-color3: var(--nb-muted);
  --jp-border-color2: var(--nb-line);
  --jp-layout-color0: light-dark(#fff, #0d1117);
  --jp-layout-color1: var(--jp-layout-color0);
  --jp-layout-color2: var(--nb-shade);
  display: block; contain: paint; overflow-x: auto; min-width: 0; line-height: 1.55;
}
.nb-output :where(p, ul, ol, dl, blockquote, table) { margin: 0.6em 0; }
.nb-output :where(h1, h2, h3, h4, h5, h6) { margin: 0.9em 0 0.4em; line-height: 1.25; }
.nb-output :where(p, li) { overflow-wrap: break-word; }
.nb-output :where(a) { color: var(--nb-ansi-4); }
.nb-output :where(blockquote) { padding-left: 1em; border-left: 3px solid var(--nb-line); }
.nb-output :where(hr) { border: 0; border-top: 1px solid var(--nb-line); }
.nb-output :where(pre, code) { font: 13px/1.4 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
.nb-output :where(pre) { margin: 0; padding: 0.4em 0; overflow-x: auto; white-space: pre; }
.nb-output :where(:not(pre) > code) { padding: 0.1em 0.3em; border-radius: 4px; background: var(--nb-shade); font-size: 0.875em; }
.nb-output :where(img, video) { max-width: 100%; }
.nb-output :where(img[width]) { height: auto; }
.nb-output :where(table) { border: 0; border-collapse: collapse; font-size: 0.875em; font-variant-numeric: tabular-nums; }
.nb-output :where(th, td) { padding: 0.3em 0.7em; border: 0; }
.nb-output :where(.dataframe td, .dataframe th) { text-align: right; }
.nb-output :where(thead) { border-bottom: 1px solid var(--nb-muted); }
.nb-output :where(tbody tr:nth-child(odd)) { background: var(--nb-shade); }
.nb-output .nb-figure { display: block; margin: 0.4em 0; background: #fff; }
.nb-output .nb-code { margin: 0.4em 0; padding: 0.7em 0.9em; border: 1px solid var(--nb-line); border-radius: 6px; background: var(--nb-shade); }
.nb-output :is(.nb-stderr, .nb-error) { margin: 0.3em 0; padding: 0.5em 0.9em; border-radius: 6px; }
.nb-output .nb-stderr { background: light-dark(#fff8e6, #2a2415); }
.nb-output .nb-error { background: light-dark(#fff1f0, #2d1719); }
.nb-output .nb-notice { padding: 0.3em 0.8em; border: 1px dashed var(--nb-line); border-radius: 6px; color: var(--nb-muted); font-size: 0.8em; }
.nb-output :where(mark) { padding: 0 0.15em; border-radius: 3px; background: light-dark(#fff2b3, #5c4a12); color: inherit; }
.nb-output :where(mark[title]) { text-decoration: underline dotted; cursor: help; }
/* Bootstrap's boxes, which Jupyter keeps. */
.nb-output :where(.alert) { --nb-tone: var(--nb-muted); margin: 0.6em 0; padding: 0.6em 1em; border-left: 4px solid var(--nb-tone); border-radius: 6px; background: color-mix(in srgb, var(--nb-tone) 12%, transparent); }
.nb-output :where(.alert-info, .alert-primary) { --nb-tone: var(--nb-ansi-4); }
.nb-output :where(.alert-success) { --nb-tone: var(--nb-ansi-2); }
.nb-output :where(.alert-warning) { --nb-tone: var(--nb-ansi-3); }
.nb-output :where(.alert-danger, .alert-error) { --nb-tone: var(--nb-ansi-1); }
.nb-output .nb-missing { color: var(--nb-muted); text-decoration: underline dotted; }
.nb-output :is(.hljs-keyword, .hljs-literal) { color: var(--nb-ansi-5); }
.nb-output :is(.hljs-string, .hljs-regexp) { color: var(--nb-ansi-2); }
.nb-output :is(.hljs-number, .hljs-meta) { color: var(--nb-ansi-3); }
.nb-output :is(.hljs-title, .hljs-built_in, .hljs-attr, .hljs-subst) { color: var(--nb-ansi-4); }
.nb-output .hljs-comment { color: var(--nb-muted); font-style: italic; }
.nb-output math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "Noto Sans Math", "DejaVu Math TeX Gyre", math; font-size: 1.08em; }
.nb-output math[display="block"] { margin: 0.6em 0; padding: 0.15em 0; }
.nb-output mtd.tml-left { text-align: left; text-align: -webkit-left; }
.nb-output mtd.tml-right { text-align: right; text-align: -webkit-right; }
/* Chromium draws no <menclose> by itself. */
@supports (not (-moz-appearance: none)) and (not (-webkit-backdrop-filter: none)) {
  .nb-output menclose { position: relative; }
  .nb-output .tml-overline { padding-top: 0.1em; border-top: 0.065em solid; }
  .nb-output .tml-underline { padding-bottom: 0.1em; border-bottom: 0.065em solid; }
  .nb-output .tml-fbox { padding: 3pt; border: 1px solid; }
  .nb-output .tml-cancel { position: absolute; inset: 0; background: linear-gradient(to top left, transparent 47%, currentColor 50%, transparent 53%); }
}
`;
