import { isIPv4 } from "node:net";
import { invalidArgument } from "../../errors.ts";

const KERNELSPECS = "/kernelspecs/";
/** The pages of JupyterLab and of Notebook, as a browser shows them after the server's address. */
const PAGES = [
  "lab",
  "(lab|doc)/(tree|workspaces)(/.*)?",
  "tree(/.*)?",
  String.raw`(notebooks|edit)/(?!user/).*\.\w+`,
];
/** A host, a user or a kernelspec may have a page's name. */
const BROWSER_PAGE = new RegExp(`(?<!/(|user|kernelspecs))/(${PAGES.join("|")})$`);

/** Whether the text is an HTTP address, and not a path. */
export const isRemote = (reference: string): boolean => /^\s*https?:\/\//i.test(reference);

/** The one spelling of an address. No error repeats the text, which may hold a secret. */
export function addressOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url)
    throw invalidArgument(
      "Expected a server's address, such as https://jupyter.example.org/user/NAME.",
    );
  if (url.username || url.password || url.search) {
    throw invalidArgument(
      `An address is stored, so it cannot hold a token, a password or a query. Give ${url.origin}${url.pathname}, and put the token in JUPYTER_TOKEN.`,
    );
  }
  return (url.origin + url.pathname.replace(/\/+$/, "")).replace(BROWSER_PAGE, "");
}

/** Whether others on the network could read what is sent there. */
export function isExposed(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  const isLoopback = isIPv4(hostname)
    ? hostname.startsWith("127.")
    : ["localhost", "[::1]"].includes(hostname);
  return protocol === "http:" && !isLoopback;
}

export const remoteId = (address: string, kernelspec: string): string =>
  address + KERNELSPECS + encodeURIComponent(kernelspec);

/** The server's part of a runtime's id. An address is given back as it is. */
export function serverOf(id: string): string {
  const at = id.lastIndexOf(KERNELSPECS);
  return at === -1 ? id : id.slice(0, at);
}
