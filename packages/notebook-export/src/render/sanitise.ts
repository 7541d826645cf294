import sanitizeHtml, { type Attributes, type Tag } from "sanitize-html";
import { cleanStyleAttribute, ID_PREFIX, loadsNothing, prefixIdReferences } from "./css.ts";
import type { RenderContext } from "./markup.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

// `section` and `main` are absent on purpose: they hold the cells, and no cell may close them.
const TAGS = words(`
  a abbr address article aside audio b bdi bdo big blockquote br caption center cite code col
  colgroup dd del details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr
  i img input ins kbd label li mark meter nav ol p pre progress q rp rt ruby s samp small source span
  strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var video wbr
  math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms
  mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics
  svg circle clippath defs ellipse g line lineargradient marker path polygon polyline radialgradient
  rect stop symbol text tspan use`);

const ATTRIBUTES = words(`
  align alt aria-hidden aria-label bgcolor border cellpadding cellspacing checked class color colspan
  controls dir disabled face for height hidden href id lang loop max min open rel reversed rowspan
  scope size span src start style target title type valign value width
  accent accentunder columnalign columnspan depth display displaystyle fence form largeop
  linethickness lspace mathbackground mathcolor mathsize mathvariant maxsize minsize movablelimits
  notation rspace scriptlevel separator stretchy symmetric voffset
  clip-path cx cy d dominant-baseline dx dy fill fill-opacity fill-rule font-family font-size
  font-style font-weight gradientunits marker-end marker-start markerheight markerwidth offset opacity
  orient points preserveaspectratio r refx refy rx ry stop-color stop-opacity stroke stroke-dasharray
  stroke-linecap stroke-linejoin stroke-opacity stroke-width text-anchor transform viewbox
  x x1 x2 y y1 y2`);

const PAINT_ATTRIBUTES = words("fill stroke clip-path marker-end marker-start");
const EMBEDS = new Set(words("iframe object embed canvas image foreignobject"));
const STYLE_OR_COMMENT =
  /<!--[\s\S]*?(?:-->|$)|<script\b[\s\S]*?(?:<\/script|$)|<style\b[^<>]*>([\s\S]*?)(?:<\/style|$)/gi;

export interface Sanitised {
  html: string;
  /** The text of each `<style>`, not yet safe to use. */
  sheets: string[];
  /** What was taken out that a reader would have seen. */
  omitted: string[];
}

/** Leaves markup that runs no script and loads nothing. */
export function sanitise(dirty: string, context: RenderContext): Sanitised {
  const omitted = new Set<string>();

  const transform = (tagName: string, attribs: Attributes): Tag => {
    if (tagName === "script") omitted.add("content that needs script");
    if (EMBEDS.has(tagName)) omitted.add(`embedded content (${shorten(attribs.src ?? tagName)})`);
    if (tagName === "section" || tagName === "main") tagName = "div";
    if (tagName === "input" && !/^(checkbox|radio)$/i.test(attribs.type ?? "")) tagName = "span";
    const { src, href = attribs["xlink:href"], ...rest } = attribs;
    const clean = cleanAttributes(tagName, rest);
    if (href?.startsWith("#") && (tagName === "a" || tagName === "use")) {
      clean.href = `#${ID_PREFIX}${href.slice(1)}`;
    } else if (href && tagName === "a") {
      Object.assign(clean, { href, rel: "noopener noreferrer", target: "_blank" });
    }
    if (src && /^(img|audio|video|source)$/.test(tagName)) {
      const isEmbedded = /^data:(image|audio|video)\//i.test(src);
      const address = isEmbedded ? src : context.findImage?.(src);
      if (address) clean.src = address;
      else omitted.add(`the file ${shorten(src)}, which is not part of the notebook`);
      if (!address && tagName === "img") {
        return {
          tagName: "span",
          attribs: { class: "nb-missing" },
          text: `[${rest.alt || "image"}]`,
        };
      }
    }
    return { tagName, attribs: clean };
  };

  const html = sanitizeHtml(dirty, {
    allowedTags: TAGS,
    allowedAttributes: { "*": ATTRIBUTES },
    allowedSchemes: ["http", "https", "mailto"],
    // An image keeps a `src` only if it is embedded, or the host gave it.
    allowedSchemesByTag: {
      img: ["data", "blob", "http", "https"],
      audio: ["data"],
      video: ["data"],
      source: ["data"],
    },
    nonTextTags: words(
      "script style textarea xmp option title annotation iframe template desc metadata",
    ),
    selfClosing: words("br col hr img input source wbr"),
    parseStyleAttributes: false,
    transformTags: { "*": transform },
  });
  const sheets = Array.from(dirty.matchAll(STYLE_OR_COMMENT)).flatMap((match) => match[1] ?? []);
  return { html, sheets, omitted: [...omitted] };
}

function cleanAttributes(tagName: string, attributes: Attributes): Attributes {
  const id = attributes.id ?? (tagName === "a" ? attributes.name : undefined);
  if (id) attributes.id = ID_PREFIX + id;
  if (attributes.for) attributes.for = ID_PREFIX + attributes.for;
  if (attributes.style) attributes.style = cleanStyleAttribute(attributes.style);
  for (const name of PAINT_ATTRIBUTES) {
    const value = attributes[name];
    if (value && loadsNothing(value) && !value.includes("\\")) {
      attributes[name] = prefixIdReferences(value);
    } else delete attributes[name];
  }
  return attributes;
}

function shorten(address: string): string {
  return address.length > 200 ? `${address.slice(0, 200)}…` : address;
}
