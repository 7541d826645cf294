/** Model-written, from the providers' published key formats. */
const CREDENTIAL = new RegExp(
  [
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:(?:\s|\\+[nr]){1,20}[\w+/=]{16,200}){1,400}/,
    /(?<=:\/\/[^\s/:@"'\\]{1,200}:)[^\s/"\\@]{1,200}(?=@)/,
    /\bsk-(?:ant|proj|svcacct|admin|or)-[\w-]{32,}/,
    /\bAKIA[A-Z\d]{16}\b/,
    /\bgh[pousr]_[A-Za-z\d]{36}\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Replaces unmistakable credentials, and counts them. It never guesses from how random text looks. */
export class Masker {
  count = 0;

  text(text: string): string {
    return text.replace(CREDENTIAL, () => {
      this.count++;
      return "[masked]";
    });
  }

  /** A copy of JSON data with each string masked. */
  value<T>(value: T): T {
    if (typeof value === "string") return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item) => this.value(item)) as T;
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [key, this.value(member)]),
    ) as T;
  }
}
