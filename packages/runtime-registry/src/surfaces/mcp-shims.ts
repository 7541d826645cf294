// The build puts this in place of the MCP SDK's module of the same exports. That one brings Ajv,
// a third of the SDK's size, to check the answers to questions that this server never asks.
// Messages and tools' input are checked by zod, with or without it.
export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {}
