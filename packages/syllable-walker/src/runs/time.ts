/** Milliseconds since 1970, as `Date.now` gives them. */
export type Clock = () => number;

/** As in 2026-12-25T19:07:45Z. */
export const utcSeconds = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;

/** As in 20261225_190745. */
export const fileStamp = (time: number): string =>
  utcSeconds(time).replace(/[-:Z]/g, "").replace("T", "_");
