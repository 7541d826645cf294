import { splitPackageList } from "@benchwork/runtime-registry";
import { Hono } from "hono";
import * as z from "zod";
import type { Demo } from "../demo.ts";
import { MAX_JSON_BYTES } from "../limits.ts";
import type { Task } from "../runtimes.ts";
import { checked, done, language, limitBody } from "./guards.ts";

const target = z.object({ runtime: z.string().min(1) });
const named = target.extend({ label: z.string() });
const location = z.object({ location: z.string().trim().min(1) });
const server = z.object({
  address: z.string().trim(),
  allowHttp: z.boolean().optional(),
  sync: z.boolean().optional(),
  // The page must not be able to send just any of this process's secrets to a server.
  tokenVariable: z.string().startsWith("JUPYTER", "must start with JUPYTER").optional(),
});
/** A list of specs, or text as a person typed it. */
const packages = z.union([z.array(z.string()), z.string().transform(splitPackageList)]);
const withPackages = target.extend({ packages });

/** Everything under `/runtimes`. */
export const runtimeRoutes = ({ runtimes, sessions }: Demo) => {
  const { registry } = runtimes;
  const change = checked("json", withPackages);
  const changePackages = (
    action: "install" | "uninstall",
    { runtime, packages }: z.output<typeof withPackages>,
  ): Task =>
    runtimes.start({ action, runtime, packages }, packages.join(", "), (work) =>
      registry[action](runtime, packages, work),
    );
  const changeWhole = (
    action: "remove" | "repair",
    { runtime, label }: z.output<typeof named>,
  ): Task => runtimes.start({ action, runtime }, label, (work) => registry[action](runtime, work));
  return new Hono()
    .use(limitBody(MAX_JSON_BYTES))
    .get("/", checked("query", z.object({ session: z.string().optional() })), async (c) => {
      const { session } = c.req.valid("query");
      return c.json(await runtimes.view(session && sessions.get(session).workspace.path));
    })
    .get("/packages", checked("query", target), async (c) =>
      c.json(await registry.packages(c.req.valid("query").runtime)),
    )
    .get("/sources", checked("query", target.partial()), async (c) =>
      c.json(await registry.packageSources(c.req.valid("query").runtime)),
    )
    .post("/add", checked("json", location), async (c) =>
      c.json(await runtimes.add(c.req.valid("json").location)),
    )
    .post("/servers", checked("json", server), (c) => {
      const { address, ...options } = c.req.valid("json");
      return done(c, runtimes.addServer(address, { tokenVariable: false, ...options }));
    })
    .post("/forget", checked("json", location), (c) =>
      done(c, registry.unregister(c.req.valid("json").location)),
    )
    .post("/cancel", checked("json", z.object({ task: z.int() })), (c) =>
      done(c, runtimes.cancel(c.req.valid("json").task)),
    )
    .post("/enable", checked("json", target), async (c) =>
      c.json(await runtimes.enable(c.req.valid("json").runtime)),
    )
    .post(
      "/disable",
      checked("json", target.extend({ force: z.boolean().optional() })),
      async (c) => {
        const { runtime, force } = c.req.valid("json");
        return c.json({ runtimeId: (await registry.disable(runtime, { force })).runtimeId });
      },
    )
    .post(
      "/authorize",
      checked("json", target.extend({ library: z.string().optional() })),
      async (c) => {
        const { runtime, library } = c.req.valid("json");
        return c.json(await registry.authorize(runtime, { library }));
      },
    )
    .post("/deauthorize", checked("json", target), async (c) =>
      c.json(await registry.deauthorize(c.req.valid("json").runtime)),
    )
    .post("/install", change, (c) => c.json(changePackages("install", c.req.valid("json")), 202))
    .post("/uninstall", change, (c) =>
      c.json(changePackages("uninstall", c.req.valid("json")), 202),
    )
    .post("/remove", checked("json", named), (c) =>
      c.json(changeWhole("remove", c.req.valid("json")), 202),
    )
    .post("/repair", checked("json", named), (c) =>
      c.json(changeWhole("repair", c.req.valid("json")), 202),
    )
    .post("/create", checked("json", z.object({ name: z.string(), language, packages })), (c) => {
      const request = c.req.valid("json");
      const task = runtimes.start({ action: "create" }, request.name, (work) =>
        registry.create({ ...request, ...work }),
      );
      return c.json(task, 202);
    });
};
