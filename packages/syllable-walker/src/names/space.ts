import type { Corpus } from "../corpus/corpus.ts";
import { countBits } from "../corpus/features.ts";
import type { Random } from "../math/random.ts";
import { type Distribution, distribution, firstAbove } from "../math/weights.ts";
import { getOrCreate } from "../memo.ts";
import { flipCostTable } from "../walk/parameters.ts";
import { EDGE, type Lexicon, lexiconOf, type Role, roleAt } from "./lexicon.ts";
import { FREE, type Piece, piecesFor, type Tier } from "./pieces.ts";
import type { NameRules } from "./rules.ts";

interface Move {
  readonly piece: Piece;
  /** Where the piece leads, once it has been drawn. */
  next: State | undefined;
}

/** Pieces with the same signature and first two letters, which may follow the same pieces. */
interface Cell extends Distribution {
  readonly node: number;
  readonly moves: readonly Move[];
}

interface Choice {
  readonly cells: readonly Cell[];
  readonly sums: readonly number[];
}

interface Pool {
  readonly heads: readonly { letters: readonly number[]; cells: readonly Cell[] }[];
  /** By the last two letters so far. */
  readonly joinable: Map<number, readonly Cell[]>;
}

/** The last two letters so far, and the last piece's node. */
interface State {
  readonly tail: number;
  readonly node: number;
  /** The choice of a piece that others follow, and that of the last piece. */
  inner: Choice | undefined;
  last: Choice | undefined;
}

const stateOf = (tail: number, node: number): State => ({
  tail,
  node,
  inner: undefined,
  last: undefined,
});

/**
 * The walk, narrowed to moves that spell like the source. What may come next depends only on the
 * last two letters and the last signature, so it is worked out once for each such state.
 */
export class NameSpace {
  readonly #corpus: Corpus;
  readonly #rules: NameRules;
  readonly #tier: Tier;
  readonly #lexicon: Lexicon;
  readonly #pools = new Map<Role, Pool>();
  readonly #states = new Map<number, State>();
  readonly #start = stateOf(EDGE, FREE);

  constructor(corpus: Corpus, rules: NameRules, tier: Tier) {
    this.#corpus = corpus;
    this.#rules = rules;
    this.#tier = tier;
    this.#lexicon = lexiconOf(corpus);
  }

  /** One walk, or undefined at a dead end. */
  draw(random: Random): Piece[] | undefined {
    const count = random.pick(this.#rules.syllables);
    const path = new Array<Piece>(count);
    let state = this.#start;
    for (let place = 0; place < count; place++) {
      const { cells, sums } = this.#choice(state, place, count);
      const fraction = random.fraction();
      if (cells.length === 0) return undefined;
      const cell = cells[firstAbove(sums, fraction)] as Cell;
      const move = cell.moves[firstAbove(cell.sums, random.fraction())] as Move;
      path[place] = move.piece;
      if (place < count - 1) state = move.next ?? this.#after(state, move);
    }
    return path;
  }

  /** Visits every walk that is short enough. Returns false if that takes over `budget` steps. */
  sweep(budget: number, visit: (path: readonly Piece[]) => void): boolean {
    const path: Piece[] = [];
    let left = budget;
    const extend = (count: number, state: State, room: number): void => {
      if (path.length === count) {
        visit(path);
        return;
      }
      for (const { moves } of this.#choice(state, path.length, count).cells) {
        for (const move of moves) {
          if (--left < 0) return;
          if (move.piece.length > room) continue;
          path.push(move.piece);
          extend(count, move.next ?? this.#after(state, move), room - move.piece.length);
          path.pop();
        }
      }
    };
    for (const count of this.#rules.syllables) extend(count, this.#start, this.#rules.maxLength);
    return left >= 0;
  }

  #after(state: State, move: Move): State {
    const { letters, node } = move.piece;
    const tail = this.#lexicon.advance(state.tail, letters, 0);
    const next = getOrCreate(this.#states, tail * (FREE + 1) + node, () => stateOf(tail, node));
    // After a piece of one letter, the state also depends on the piece before it.
    if (letters.length > 1) move.next = next;
    return next;
  }

  #choice(state: State, place: number, count: number): Choice {
    if (place < count - 1) {
      state.inner ??= this.#weighMoves(state, roleAt(place, count));
      return state.inner;
    }
    state.last ??= this.#weighMoves(state, roleAt(place, count));
    return state.last;
  }

  #weighMoves(state: State, role: Role): Choice {
    const { maxFlips, temperature, flipCosts } = this.#rules.walk;
    const costs = flipCostTable(flipCosts);
    const cells: Cell[] = [];
    const logWeights: number[] = [];
    for (const cell of this.#joinable(state, role)) {
      const isFree = state.node === FREE || cell.node === FREE;
      const flips = isFree ? 0 : cell.node ^ state.node;
      if (!isFree && (flips === 0 || countBits(flips) > maxFlips)) continue;
      cells.push(cell);
      logWeights.push(cell.logTotal - (costs[flips] ?? 0) / temperature);
    }
    return { cells, sums: distribution(logWeights).sums };
  }

  #joinable(state: State, role: Role): readonly Cell[] {
    const { heads, joinable } = getOrCreate(this.#pools, role, () => this.#buildPool(role));
    const support = state === this.#start ? 0 : this.#tier.support;
    return getOrCreate(joinable, state.tail, (tail) => {
      const found: Cell[] = [];
      for (const { letters, cells } of heads) {
        if (this.#lexicon.advance(tail, letters, support) >= 0) found.push(...cells);
      }
      return found;
    });
  }

  #buildPool(role: Role): Pool {
    const pieces = piecesFor(role, this.#corpus, this.#rules, this.#tier);
    const heads = groupBy(pieces, ({ letters }) => this.#lexicon.head(letters)).map((alike) => ({
      letters: alike[0].letters.slice(0, 2),
      cells: groupBy(alike, ({ node }) => node).map(toCell),
    }));
    return { heads, joinable: new Map() };
  }
}

function toCell(pieces: [Piece, ...Piece[]]): Cell {
  const { sums, logTotal } = distribution(pieces.map(({ logWeight }) => logWeight));
  const moves = pieces.map((piece): Move => ({ piece, next: undefined }));
  return { node: pieces[0].node, moves, sums, logTotal };
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => number): [Item, ...Item[]][] {
  const groups = new Map<number, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}
