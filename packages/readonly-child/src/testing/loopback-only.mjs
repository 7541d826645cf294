// Imported by tests and preloaded into their subprocesses: no test can reach a real provider.
import { Socket } from "node:net";

const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === "object" ? (first.path ? "127.0.0.1" : first.host) : second;
  if (host !== "127.0.0.1") throw new Error(`Tests may not connect to ${host}`);
  return connect.apply(this, args);
};
