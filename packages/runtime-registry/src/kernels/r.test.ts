import { describe, expect, test } from "vitest";
import { start } from "../testing/kernels.ts";
import { NEEDS_TOOLS, shared, TOOLS, textOf } from "../testing/setup.ts";

describe.for(["bare R", "R with repr"])("%s", (driver) => {
  const kernel = shared(() => start(driver));
  const it = (name, body) =>
    test(name, async ({ skip }) => {
      skip(!TOOLS, NEEDS_TOOLS);
      await body(await kernel());
    });

  it("shows values as displays, which `outputs` has as printed text", async (kernel) => {
    const { jupyterOutputs, outputs } = await kernel.execute("c(1, 2); 'é\"'");
    expect(outputs).toEqual([{ type: "stream", name: "stdout", text: '[1] 1 2\n[1] "é\\""\n' }]);
    expect(jupyterOutputs.map(({ data }) => "text/html" in data)).toEqual(
      Array(2).fill(driver === "R with repr"),
    );
    expect(await kernel.execute("?mean")).toMatchObject({
      jupyterOutputs: [],
      pages: [{ "text/plain": expect.stringContaining("Arithmetic Mean") }],
    });
  });

  it("has the console's View() and .Last.value", async (kernel) => {
    await kernel.execute("invisible(7)");
    expect(textOf(await kernel.execute("View(.Last.value + 1)"))).toBe("[1] 8\n");
  });

  it("survives errors that pass its error handlers", async (kernel) => {
    for (const [code, message] of [
      ["tryCatch(warning('careful'), warning = function(w) stop(w))", "careful"],
      ["invokeRestart('abort')", "aborted"],
      ["f <- function() f(); f()", "recursion"],
    ]) {
      const { status, outputs, jupyterOutputs } = await kernel.execute(code);
      expect([status, jupyterOutputs.at(-1), outputs.at(-1)]).toMatchObject([
        "error",
        { ename: "ERROR" },
        { name: "Error", message: expect.stringContaining(message) },
      ]);
    }
    expect(await kernel.execute("try(stop('handled')); 1")).toMatchObject({ status: "ok" });
  });

  it("sends whole plots of the size asked for, even inside a capture", async (kernel) => {
    const result = await kernel.execute(`plot(1:3); options(repr.plot.width = 3)
      cat(capture.output({ cat('kept'); hist(1:9); cat(' whole') }))`);
    const images = result.outputs.flatMap(({ data }) => (data ? Buffer.from(data, "base64") : []));
    expect(
      images.map((png) => [png.readUInt32BE(16), png.toString("latin1").slice(-8, -4)]),
    ).toEqual([
      [840, "IEND"],
      [360, "IEND"],
    ]);
    expect(textOf(result)).toBe("kept whole");
    expect((await kernel.execute("")).outputs).toEqual([]);
  });
});
