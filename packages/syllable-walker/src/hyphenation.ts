export { HYPHENATION_LANGUAGES, loadHyphenation } from "./corpus/hyphenation.ts";
