export type Seed = number | string;

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** The sfc32 generator, with numbered streams. The seeds 7 and "7" are the same. */
export class Random {
  readonly #key = Int32Array.of(1, 2, 3);
  #a = 0;
  #b = 0;
  #c = 0;
  #counter = 0;

  constructor(seed: Seed = crypto.getRandomValues(new Uint32Array(3)).join()) {
    for (const character of String(seed)) {
      const code = character.codePointAt(0) ?? 0;
      this.#key.set(this.#key.map((word, lane) => scramble(word + lane) ^ code));
    }
    this.startStream(0);
  }

  /** Streams are independent of each other, and of every stream of a neighbouring seed. */
  startStream(stream: number): void {
    const start = (lane: number): number =>
      scramble(scramble(this.#key[lane] ?? 0) ^ scramble(stream * 3 + lane));
    this.#a = start(0);
    this.#b = start(1);
    this.#c = start(2);
    this.#counter = 1;
    for (let round = 0; round < 4; round++) this.#word();
  }

  /** Uniform in [0, 1), with 53 bits so that very unlikely moves keep their chance. */
  fraction(): number {
    return ((this.#word() >>> 5) * 67108864 + (this.#word() >>> 6)) / 9007199254740992;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[Math.floor(this.fraction() * items.length)] as Item;
  }

  shuffled<Item>(items: Iterable<Item>): Item[] {
    const result: Item[] = [];
    for (const item of items) {
      const place = Math.floor(this.fraction() * (result.length + 1));
      result.push(result[place] ?? item);
      result[place] = item;
    }
    return result;
  }

  #word(): number {
    const b = this.#b;
    const c = this.#c;
    const output = (this.#a + b + this.#counter) | 0;
    this.#a = b ^ (b >>> 9);
    this.#b = (c + (c << 3)) | 0;
    this.#c = (((c << 21) | (c >>> 11)) + output) | 0;
    this.#counter = (this.#counter + 1) | 0;
    return output;
  }
}
