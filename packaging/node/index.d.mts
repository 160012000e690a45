/** Where a file or folder lies, and the IRI to read it under. */
export interface Input {
  path: string;
  base: string;
}

/**
 * One case's inputs. Nothing in it tells what the case expects. `path` and `base` are those of the
 * first input, which is also the one that the methods give if they get no name.
 */
export interface Case extends Input {
  syntax: string;
  inputs: Record<string, Input[]>;
  /** The content of an input. */
  bytes(name?: string): Uint8Array;
  /** An input with any byte order mark left in. Throws a TypeError if it is not UTF-8. */
  text(name?: string): string;
  /** The value of an input that is JSON. */
  json(name?: string): any;
}

/** Gives the output as text or bytes, or any other value to have it written as JSON. It may be async. */
export type Read = (input: Case) => unknown;

export interface Engine {
  name?: string;
  version?: string;
  /** By default the engine is asked about every syntax. */
  syntaxes?: string[];
  /** The format of its outputs; by default, what the preset says. */
  emits?: string;
}

/** A path, which starts from the current folder, or a `file:` URL. */
export type Path = string | { href: string; protocol: string };

/** The options of `cxtm check`. */
export interface Options extends Engine {
  preset?: Path;
  root?: Path;
  edition?: number;
  manifest?: Path;
  publishedAt?: string;
  testTypes?: Path | Path[];
  numbersByValue?: boolean;
  suites?: string | string[];
  case?: string | string[];
  tag?: string | string[];
  allTags?: boolean;
  skip?: string | string[];
  shard?: string;
  failedIn?: Path;
  order?: number | string;
  repeat?: number;
  maxFailures?: number;
  knownFailures?: Path;
  writeKnownFailures?: boolean;
  report?: string | string[] | Record<string, Path>;
  byteDiff?: boolean;
  engine?: Path;
}

/** The `test` of node:test or of vitest. */
export type Test = (name: string, options: any, run: any) => unknown;

/** Throw this when the input is invalid. Any other error is a crash. */
export class Rejected extends Error {
  /** `check` names the check that refused the input, such as "syntax" or "model". */
  constructor(message: string, check?: string);
  check: string | undefined;
}

/** Throw this when the engine does not read the input's syntax. */
export class Unsupported extends Error {}

/** Answers cases until cxtm closes standard input. Whatever the engine prints goes to standard error. */
export function serve(read: Read, engine?: Engine): Promise<void>;

/** Makes a test of each case. Await it at the top of a test file, or in a `describe`. */
export function suite(test: Test, read: Read, options?: Options): Promise<void>;
