// The host's side of `when`. The CEL library is large, so only a host that has a condition loads it.
import type { Caller } from '#protocol';

/** What a condition can see. */
export interface Facts {
  readonly args: unknown;
  /** Asks about every call at once. A condition whose answer turns on `args` is then in doubt. */
  readonly lacksArgs?: boolean;
  /** The bare name. */
  readonly tool: string;
  readonly caller?: Caller | undefined;
}

/** Why a condition cannot be evaluated. It never quotes an argument. */
export interface Doubt {
  readonly doubt: string;
}

/** Never throws. */
export type Condition = (facts: Facts) => boolean | Doubt;

/** Gives the condition, or what is wrong with its text. */
export type CompileCondition = (source: string) => Condition | string;

const SUBPATH = 'capbroker/conditions';

let compile: CompileCondition | undefined;

export function provideConditions(given: CompileCondition): void {
  compile = given;
}

/**
 * No bundler follows this `require`. The name is private to our package, so a bundle fails here even on the machine
 * that built it, and not first where it is deployed.
 */
function load(): CompileCondition {
  try {
    const { createRequire } = process.getBuiltinModule('node:module');
    return createRequire(import.meta.filename)('#conditions').compileCondition;
  } catch (cause) {
    throw new TypeError(`rules: in a bundle, "when" needs this line in your app: import '${SUBPATH}';`, {
      cause,
    });
  }
}

export const conditionOf: CompileCondition = (source) => {
  compile ??= load();
  return compile(source);
};
