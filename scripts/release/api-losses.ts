/** What each heading of an api.txt declares: an entry's exports by name, or a command's flags. */
type Api = Map<string, Map<string, string>>;

function parse(api: string): Api {
  const sections = api
    .split(/^## /m)
    .slice(1)
    .map((section): [string, Map<string, string>] => {
      const [heading = "", ...lines] = section.trim().split("\n");
      const body = lines.join("\n");
      if (heading.startsWith("$")) {
        const flags = body.match(/(?<!\S)--?[a-zA-Z][\w-]*/g) ?? [];
        return [heading.split(/ [[<]/)[0] as string, new Map(flags.map((flag) => [flag, ""]))];
      }
      const declarations = body.trim().split(/^(?=const |type )/m);
      return [
        heading,
        new Map(declarations.map((text) => [/\w+ \w+/.exec(text)?.[0] ?? "", text])),
      ];
    });
  return new Map(sections);
}

/** The fields and literals of a declaration, with those of the types that it names in any entry. */
function wordsOf(name: string, api: Api, heading: string): Set<string> {
  const exports = new Map([...api.values(), api.get(heading) ?? []].flatMap((each) => [...each]));
  const [reached, words] = [new Set([name]), new Set<string>()];
  for (const next of reached) {
    const text = exports.get(next) ?? "";
    // A parameter's name is no promise.
    for (const word of text.match(/"[^"]*"|(?<=[{;]\s+)\w+(?=\??:)/g) ?? []) words.add(word);
    for (const type of text.match(/\b[A-Z]\w+/g) ?? []) reached.add(`type ${type}`);
  }
  return words;
}

/** Every entry, export, field, literal, command and flag of one api.txt that a later one lacks. */
export function apiLosses(released: string, current: string): string[] {
  const [then, now] = [parse(released), parse(current)];
  return [...then].flatMap(([heading, before]) => {
    const after = now.get(heading);
    if (!after) return heading;
    return [...before.keys()].flatMap((name) => {
      if (!after.has(name)) return `${heading}: ${name}`;
      const kept = wordsOf(name, now, heading);
      const lost = [...wordsOf(name, then, heading)].filter((word) => !kept.has(word));
      return lost.map((word) => `${heading}: ${name}: ${word}`);
    });
  });
}
