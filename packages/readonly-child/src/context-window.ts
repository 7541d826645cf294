/** Code and numbers take more tokens than prose, so the first guess is a careful one. */
const FIRST_BYTES_PER_TOKEN = 2.5;
const USUAL_BYTES_PER_TOKEN = 4;
const SMALLEST_WINDOW = 2000;
/** Less growth than this can vanish in a server's rounding or its chat template. */
const TELLING_GROWTH_BYTES = 500;
const SMALLEST_RESULT_BYTES = 1000;

/** How much history a model can take, from its window and the token counts that it reports. */
export class ContextWindow {
  tokens: number | undefined;
  readonly #fixedBytes: number;
  #last: { bytes: number; tokens: number } | undefined;

  /** `fixedBytes` is the size of the system prompt and the tools' descriptions. */
  constructor(tokens: number | undefined, fixedBytes: number) {
    this.tokens = tokens;
    this.#fixedBytes = fixedBytes;
  }

  /** The bytes of history that leave a quarter of the window for the reply. */
  get room(): number {
    if (this.tokens === undefined) return Number.POSITIVE_INFINITY;
    const { bytes = 0, tokens = 0 } = this.#last ?? {};
    const known = tokens > 0 && tokens < this.tokens ? { bytes, tokens } : { bytes: 0, tokens: 0 };
    const free = 0.75 * this.tokens - known.tokens;
    return Math.max(0, Math.floor(known.bytes + free * FIRST_BYTES_PER_TOKEN) - this.#fixedBytes);
  }

  /** The size of each result, so that one turn's results leave room for some earlier ones. */
  resultBytes(calls: number): number {
    return Math.max(SMALLEST_RESULT_BYTES, Math.floor((0.6 * this.room) / calls));
  }

  /**
   * Takes a request's size. Returns false if the server must have dropped part of it, as Ollama does.
   * It then reports just the window's size, or no growth. Growth tells only if the request
   * holds all of the one before, since texts differ in tokens per byte.
   */
  observe(historyBytes: number, tokens: number | undefined, onlyGrew: boolean): boolean {
    const [last, bytes] = [this.#last, historyBytes + this.#fixedBytes];
    this.#last = tokens ? { bytes, tokens } : undefined;
    if (tokens && tokens === this.tokens) return false;
    if (!last || !tokens || !onlyGrew) return true;
    const [added, most] = [bytes - last.bytes, Math.max(tokens, last.tokens)];
    // Slow growth alone proves nothing: one token can hold a long run of spaces or dashes.
    const isAtUsualWindow =
      Number.isInteger(Math.log2(tokens)) && tokens - last.tokens < added / USUAL_BYTES_PER_TOKEN;
    const hasStopped = added > TELLING_GROWTH_BYTES && (tokens <= last.tokens || isAtUsualWindow);
    if (!hasStopped || most < SMALLEST_WINDOW) return true;
    [this.tokens, this.#last] = [most, undefined];
    return false;
  }
}
