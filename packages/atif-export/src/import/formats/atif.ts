/** A trajectory that is ATIF already, so that it can be priced, masked and counted like any log. */
import { compact, isObject, type JsonObject } from "../../json/value.ts";
import { trajectoryOrThrow, validateTrajectory } from "../../validate/validate.ts";
import type { Format } from "../importer.ts";

export const isAtif = ({ steps, agent, schema_version }: JsonObject): boolean =>
  (Array.isArray(steps) && isObject(agent)) || String(schema_version).startsWith("ATIF-v1");

export const atif: Format = {
  recognizes: isAtif,
  read: (builder) => ({
    add(record) {
      if (builder.document || !isAtif(record))
        return builder.context.warnUnknown("record", record.type);
      const document = trajectoryOrThrow(validateTrajectory(record));
      const { agent, sessionId } = builder.context.options;
      const { name = document.agent.name, version = document.agent.version, modelName } = agent;
      builder.document = {
        ...document,
        ...compact({ session_id: sessionId }),
        agent: { ...document.agent, name, version, ...compact({ model_name: modelName }) },
      };
    },
  }),
};
