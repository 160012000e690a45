// The npm package: the one-file helper, and a test for each case on top of it.

export { Rejected, Unsupported, serve } from "./cxtm-adapter.mjs";
export { suite } from "./suite.mjs";
