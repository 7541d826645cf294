// What a kernel is asked about its files. Paths travel as hexadecimal, so none can be taken for code.
import type { NotebookLanguage } from "../../../shapes/schemas.ts";
import type { KernelLink } from "../kernel-link.ts";
import type { AskKernel } from "./server-side.ts";

type About = Parameters<AskKernel>[0];

interface Questions extends Record<About | "folder", string> {
  /** Code that displays a word for each `path`, and leaves the user's variables alone. */
  codeFor(hex: string, word: string): string;
}

const QUESTIONS: Record<NotebookLanguage, Questions> = {
  python: {
    folder: "os.getcwdb().hex()",
    links: "str(int(os.path.islink(path)))",
    digests: "digest(path)",
    codeFor: (hex, word) => `exec("""
import hashlib, os, IPython.display
def digest(folder):
    try: found = [(each.name, each.stat(follow_symlinks=False)) for each in os.scandir(folder)]
    except OSError: return os.urandom(16).hex()
    stamps = [(name, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in found]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()
words = [${word} for path in bytes.fromhex("${hex}").splitlines()]
IPython.display.publish_display_data({"text/plain": " ".join(words)})
""", {})`,
  },
  r: {
    folder: 'paste(charToRaw(getwd()), collapse = "")',
    links: "as.integer(isTRUE(nzchar(Sys.readlink(path), keepNA = TRUE)))",
    // IRkernel itself needs the packages digest and IRdisplay.
    digests:
      'digest::digest(file.info(c(path, dir(path, full.names = TRUE)), extra_cols = FALSE)[c("size", "mtime", "ctime")])',
    codeFor: (hex, word) => `local(envir = new.env(parent = baseenv()), {
  hex <- "${hex}"
  at <- seq(1, nchar(hex), 2)
  paths <- strsplit(rawToChar(as.raw(strtoi(substring(hex, at, at + 1), 16L))), "\\n", useBytes = TRUE)[[1]]
  IRdisplay::publish_mimebundle(list("text/plain" = paste(lapply(paths, function(path) ${word}), collapse = " ")))
})`,
  },
};

export async function askAbout(
  link: KernelLink,
  language: NotebookLanguage,
  about: About | "folder",
  paths: string[],
): Promise<string[] | undefined> {
  const questions = QUESTIONS[language];
  const hex = Buffer.from(paths.join("\n")).toString("hex");
  const words = (await link.ask(questions.codeFor(hex, questions[about])))?.split(" ");
  return words?.length === paths.length ? words : undefined;
}

/** The kernel's working directory, or "" if it does not say. */
export async function askFolder(link: KernelLink, language: NotebookLanguage): Promise<string> {
  const [hex = ""] = (await askAbout(link, language, "folder", ["."])) ?? [];
  return Buffer.from(hex, "hex").toString();
}
