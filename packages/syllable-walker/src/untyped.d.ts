declare module "naughty-words" {
  const wordsByLanguage: Record<string, string[]>;
  export default wordsByLanguage;
}
