import ts from "typescript";

interface Export {
  name: string;
  symbol: ts.Symbol;
  declared: ts.Type | undefined;
}

function exportsOf(file: string, program: ts.Program): Export[] {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile);
  return checker.getExportsOfModule(module as ts.Symbol).map((alias) => {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const declared =
      symbol.flags & ts.SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : undefined;
    return { name: alias.name, symbol, declared };
  });
}

/**
 * Prints what a declaration file exports, by structure. Private type names and zod's machinery are
 * resolved away, so the text changes when users would notice, and not when code is moved.
 * A type that any of the package's `entries` exports is referred to by its name.
 */
export function describeExports(file: string, entries: string[], program: ts.Program): string[] {
  const checker = program.getTypeChecker();
  const exported = exportsOf(file, program);
  const names = new Map<unknown, string>();
  const everywhere = entries.flatMap((entry) => exportsOf(entry, program));
  for (const { name, symbol, declared } of [...everywhere, ...exported]) {
    // All equal records are one type, so such a name would turn up in unrelated places.
    if (declared?.aliasSymbol?.name === "Record") continue;
    if (declared && declared.flags & ts.TypeFlags.StructuredType)
      names.set(declared, name).set(symbol, name);
  }
  const enclosing = new Set<ts.Type>();

  const isForeign = (symbol: ts.Symbol | undefined): boolean =>
    symbol?.declarations?.some((node) =>
      node.getSourceFile().fileName.includes("/node_modules/"),
    ) ?? false;

  const withArguments = (name: string, types: readonly ts.Type[] = []): string =>
    types.length > 0 ? `${name}<${types.map(refer).join(", ")}>` : name;

  function refer(type: ts.Type): string {
    const alias = names.get(type) ?? names.get(type.aliasSymbol);
    if (alias) return withArguments(alias, type.aliasTypeArguments);
    // A peer's type is the peer's promise. Aliases from zod and TypeScript only compute ours.
    const origin = type.aliasSymbol?.declarations?.[0]?.getSourceFile().fileName ?? "";
    if (/\/node_modules\/(?!\.pnpm\/|zod\/|typescript\/)/.test(origin)) {
      return withArguments(type.aliasSymbol?.name ?? "", type.aliasTypeArguments);
    }
    if (enclosing.has(type)) return "(recursive)";
    const isNamed = type.symbol?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
    if (!isNamed || !(names.has(type.symbol) || isForeign(type.symbol))) return expand(type);
    const output = type.getProperty("_zod") && type.getProperty("_output");
    if (output) return withArguments("ZodType", [checker.getTypeOfSymbol(output)]);
    const reference = type as ts.TypeReference;
    const count = reference.target?.typeParameters?.length ?? 0;
    return withArguments(
      type.symbol.name,
      count ? checker.getTypeArguments(reference).slice(0, count) : [],
    );
  }

  function expand(type: ts.Type): string {
    if (!(type.flags & ts.TypeFlags.StructuredType)) return checker.typeToString(type);
    if (checker.isTupleType(type))
      return `[${checker
        .getTypeArguments(type as ts.TypeReference)
        .map(refer)
        .join(", ")}]`;
    enclosing.add(type);
    const text = type.isUnionOrIntersection() ? alternatives(type) : members(type);
    enclosing.delete(type);
    return text;
  }

  function alternatives(type: ts.UnionOrIntersectionType): string {
    const parts = type.types.map((part) =>
      part.getCallSignatures().length ? `(${refer(part)})` : refer(part),
    );
    if (parts.includes("true") && parts.includes("false")) {
      parts.splice(parts.indexOf("true"), 1);
      parts.splice(parts.indexOf("false"), 1, "boolean");
    }
    return parts.sort().join(type.isUnion() ? " | " : " & ");
  }

  function members(type: ts.Type): string {
    const calls = type.getCallSignatures().map(signature);
    const properties = type.getProperties().filter(({ name, declarations }) => {
      const inherited = declarations?.some((node) =>
        program.isSourceFileDefaultLibrary(node.getSourceFile()),
      );
      return name !== "prototype" && !name.startsWith("#") && !inherited;
    });
    const lines = [
      ...calls,
      ...type.getConstructSignatures().map((constructs) => `new ${signature(constructs)}`),
      ...checker
        .getIndexInfosOfType(type)
        .map((index) => `[key: ${refer(index.keyType)}]: ${refer(index.type)}`),
      ...properties
        .map((property) => field(property, Boolean(property.flags & ts.SymbolFlags.Optional)))
        .sort(),
    ];
    if (calls.length === 1 && lines.length === 1) return lines.join("");
    const oneLine = `{ ${lines.join("; ")} }`;
    return oneLine.length < 80 ? oneLine : `{\n${lines.join(";\n").replace(/^/gm, "  ")};\n}`;
  }

  function field(symbol: ts.Symbol, isOptional: boolean): string {
    const type = checker.getTypeOfSymbol(symbol);
    const name = symbol.name.replace(/^__@(\w+)@\d+$/, "[Symbol.$1]").replace(/^__\d+$/, "options");
    const present = checker.getNonNullableType(type);
    // An optional union loses its name to the added `undefined`, unless it is looked up without.
    const isNullable = type.isUnion() && type.types.some((part) => part.flags & ts.TypeFlags.Null);
    const text =
      isOptional && type.isUnion() ? (isNullable ? "null | " : "") + refer(present) : refer(type);
    return `${name}${isOptional ? "?" : ""}: ${text}`;
  }

  function signature(call: ts.Signature): string {
    const parameters = call.parameters.map((parameter) =>
      field(
        parameter,
        checker.isOptionalParameter(parameter.valueDeclaration as ts.ParameterDeclaration),
      ),
    );
    return `(${parameters.join(", ")}) => ${refer(call.getReturnType())}`;
  }

  return exported
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ name, symbol, declared }) => [
      ...(symbol.flags & ts.SymbolFlags.Value
        ? [`const ${name}: ${(declared ? expand : refer)(checker.getTypeOfSymbol(symbol))}`]
        : []),
      ...(declared ? [`type ${name} = ${expand(declared)}`] : []),
    ]);
}
