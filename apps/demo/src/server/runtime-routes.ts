import { splitPackageList } from "@benchwork/runtime-registry";
import { Hono } from "hono";
import * as z from "zod";
import type { Demo } from "../demo.ts";
import { MAX_JSON_BYTES } from "../limits.ts";
import { checked, command, language, limitBody } from "./guards.ts";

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
const environment = z.object({ name: z.string(), language, packages });
const disabling = target.extend({ force: z.boolean().optional() });
const consent = target.extend({ library: z.string().optional() });

/** Everything under `/runtimes`. */
export const runtimeRoutes = ({ runtimes, sessions }: Demo) => {
  const { registry } = runtimes;
  const changePackages = (action: "install" | "uninstall") =>
    command(withPackages, ({ runtime, packages }) =>
      runtimes.start({ action, runtime, packages }, packages.join(", "), (work) =>
        registry[action](runtime, packages, work),
      ),
    );
  const changeWhole = (action: "remove" | "repair") =>
    command(named, ({ runtime, label }) =>
      runtimes.start({ action, runtime }, label, (work) => registry[action](runtime, work)),
    );
  const create = command(environment, (wanted) =>
    runtimes.start({ action: "create" }, wanted.name, (work) =>
      registry.create({ ...wanted, ...work }),
    ),
  );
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
    .post(
      "/servers",
      ...command(server, ({ address, ...rest }) => runtimes.addServer(address, rest)),
    )
    .post("/forget", ...command(location, ({ location }) => registry.unregister(location)))
    .post("/cancel", ...command(z.object({ task: z.int() }), ({ task }) => runtimes.cancel(task)))
    .post("/enable", ...command(target, ({ runtime }) => runtimes.enable(runtime)))
    .post(
      "/disable",
      ...command(disabling, ({ runtime, ...how }) => registry.disable(runtime, how)),
    )
    .post(
      "/authorize",
      ...command(consent, ({ runtime, ...to }) => registry.authorize(runtime, to)),
    )
    .post("/deauthorize", ...command(target, ({ runtime }) => registry.deauthorize(runtime)))
    .post("/install", ...changePackages("install"))
    .post("/uninstall", ...changePackages("uninstall"))
    .post("/remove", ...changeWhole("remove"))
    .post("/repair", ...changeWhole("repair"))
    .post("/create", ...create);
};
