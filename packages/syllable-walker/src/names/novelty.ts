import { getOrCreate, memoize } from "../memo.ts";

interface Trie {
  isWord: boolean;
  readonly next: Map<string, Trie>;
}

const emptyTrie = (): Trie => ({ isWord: false, next: new Map() });

const trieOf = memoize((words: ReadonlySet<string>): Trie => {
  const root = emptyTrie();
  for (const word of words) {
    let node = root;
    for (const letter of word) node = getOrCreate(node.next, letter, emptyTrie);
    node.isWord = true;
  }
  return root;
});

/** Whether at most `edits` insertions, deletions or substitutions make `name` one of the words. */
export function isNear(name: string, words: ReadonlySet<string>, edits: number): boolean {
  if (edits <= 0) return edits === 0 && words.has(name);
  const letters = Array.from(name);

  function search(node: Trie, place: number, left: number): boolean {
    const letter = letters[place];
    if (letter === undefined && node.isWord) return true;
    const same = letter === undefined ? undefined : node.next.get(letter);
    if (same && search(same, place + 1, left)) return true;
    if (left === 0) return false;
    if (letter !== undefined && search(node, place + 1, left - 1)) return true;
    for (const child of node.next.values()) {
      if (search(child, place, left - 1)) return true;
      if (letter !== undefined && search(child, place + 1, left - 1)) return true;
    }
    return false;
  }
  return search(trieOf(words), 0, edits);
}
