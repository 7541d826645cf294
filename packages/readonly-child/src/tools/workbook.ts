import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";

// Read cell by cell. Libraries that fill a grid run out of memory on one stray cell in a far corner.

type Attributes = Record<string, string | undefined>;
/** Called as each element ends. `text` is what it holds after its last child. */
type Visit = (name: string, attributes: Attributes, text: string, parent?: string) => void;

const SLICE_BYTES = 2 ** 20;
/** After more empty columns than this, a cell is given with its address. */
const MAX_GAP = 20;
const DAYS_TO_1970 = { 1900: 25_569, 1904: 24_107 };

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

async function walk(xml: Uint8Array | undefined, signal: AbortSignal, visit: Visit): Promise<void> {
  const open: [string, Attributes][] = [];
  let text = "";
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        open.push([localName(name), attributes]);
        text = "";
      },
      ontext(more) {
        text += more;
      },
      onclosetag() {
        const [name = "", attributes = {}] = open.pop() ?? [];
        visit(name, attributes, text, open.at(-1)?.[0]);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let at = 0; xml && at < xml.length; at += SLICE_BYTES) {
    parser.write(decoder.decode(xml.subarray(at, at + SLICE_BYTES), { stream: true }));
    await setImmediate(undefined, { signal });
  }
  parser.end();
}

/** A date is stored as a number, and only its cell's style tells it from one. */
async function dateStyles(xml: Uint8Array | undefined, signal: AbortSignal): Promise<boolean[]> {
  const codes = new Map<string | undefined, string | undefined>();
  const styles: boolean[] = [];
  await walk(xml, signal, (name, { numFmtId: id, formatCode }, _, parent) => {
    if (name === "numFmt") codes.set(id, formatCode?.replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, ""));
    if (name !== "xf" || parent !== "cellXfs") return;
    styles.push(/^(?:1[4-7]|22)$/.test(id ?? "") || /[dy]/i.test(codes.get(id) ?? ""));
  });
  return styles;
}

function dateText(daysSince1970: number): string | undefined {
  const date: string | null = new Date(Math.round(daysSince1970 * 86_400) * 1000).toJSON();
  return date?.replace(/(T00:00:00)?\.000Z$/, "").replace("T", " ");
}

function columnOf(address: string): number {
  const letters = /^[A-Z]{1,3}/.exec(address)?.[0] ?? "";
  return [...letters].reduce((column, letter) => 26 * column + letter.charCodeAt(0) - 64, 0);
}

/** An Excel workbook as each sheet's name, then a line for each row: its number and its values. */
export async function workbookText(
  bytes: Uint8Array,
  maxBytes: number,
  signal: AbortSignal,
): Promise<string> {
  let size = 0;
  const spend = (more: number): true => {
    size += more;
    if (size > maxBytes) throw new Error(`over ${maxBytes} bytes when unpacked`);
    return true;
  };
  const parts = unzipSync(bytes, {
    filter: ({ name, originalSize }) => /^xl\/.*\.(?:xml|rels)$/.test(name) && spend(originalSize),
  });
  size = 0;

  const targets = new Map<string | undefined, string>();
  await walk(parts["xl/_rels/workbook.xml.rels"], signal, (_, { Id, Target = "" }) => {
    targets.set(Id, posix.resolve("/xl", Target).slice(1));
  });
  const sheets: { name?: string; xml?: Uint8Array }[] = [];
  let epoch = DAYS_TO_1970[1900];
  await walk(parts["xl/workbook.xml"], signal, (name, attributes) => {
    if (/^(?:1|true)$/.test(attributes.date1904 ?? "")) epoch = DAYS_TO_1970[1904];
    const id = Object.entries(attributes).find(([key]) => localName(key) === "id")?.[1];
    if (name === "sheet") sheets.push({ name: attributes.name, xml: parts[targets.get(id) ?? ""] });
  });
  if (sheets.length === 0 || sheets.some(({ xml }) => !xml)) throw new Error("a sheet is missing");

  const isDate = await dateStyles(parts["xl/styles.xml"], signal);
  const strings: string[] = [];
  let value = "";
  // `rPh` holds the pronunciation of Japanese text.
  const gather: Visit = (name, _, text, parent) => {
    if (name === "v" || (name === "t" && parent !== "rPh")) value += text;
  };
  await walk(parts["xl/sharedStrings.xml"], signal, (...element) => {
    gather(...element);
    if (element[0] !== "si") return;
    strings.push(value);
    value = "";
  });

  const shown = ({ t: type = "n", s: style }: Attributes): string => {
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return value === "1" ? "TRUE" : "FALSE";
    if (type !== "n") return value;
    const number = Number(value);
    // Excel counts a 29 February 1900, which never was.
    const days = number - epoch + Number(epoch === DAYS_TO_1970[1900] && number < 60);
    // Excel stores 1.1 as 1.1000000000000001.
    return (isDate[Number(style)] && dateText(days)) || (value.includes(".") ? `${number}` : value);
  };
  const lines: string[] = [];
  for (const sheet of sheets) {
    lines.push(`--- sheet ${sheet.name}`);
    let [row, line, column, written] = [0, "", 0, 0];
    await walk(sheet.xml, signal, (name, attributes, text, parent) => {
      gather(name, attributes, text, parent);
      if (name === "c") {
        column = columnOf(attributes.r ?? "") || column + 1;
        if (value === "") return;
        const gap = Math.max(1, column - written);
        const lead = gap > MAX_GAP ? `\t${attributes.r}: ` : "\t".repeat(gap);
        const cell = lead + shown(attributes).replace(/(?:[\t\r\n]|_x000D_)+/g, " ");
        spend(cell.length);
        [line, written, value] = [line + cell, column, ""];
      } else if (name === "row") {
        row = Number(attributes.r) || row + 1;
        if (line) lines.push(`row ${row}${line}`);
        [line, column, written] = ["", 0, 0];
      }
    });
    value = "";
  }
  return lines.join("\n");
}
