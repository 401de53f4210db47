import type { HostOptions } from 'capbroker/host';
import { namesOf, type ToolName } from '#host';
import type { IsJudged } from './schemas.js';

/** Each use of `args` in a condition, with the argument that it names if it plainly names one. */
const USE_OF_ARGS = /\bargs\b(?:\.(\w+)\b(?!\s*[(/]))?/g;

/** The arguments of a tool that these terms may look at. A policy may look at any, and so may a use that names none. */
export function judgedBy(
  { rules = [], policy }: Pick<HostOptions, 'rules' | 'policy'>,
  tool: ToolName,
): IsJudged {
  const uses = rules.flatMap(({ when, provider, tool: pattern, resource, prompt }) =>
    // Read as a denial is, in the widest way.
    when &&
    !resource &&
    !prompt &&
    namesOf({ provider, tool: pattern, decision: 'deny' }).matches(tool, false)
      ? [...when.matchAll(USE_OF_ARGS)].map(([, name]) => name)
      : [],
  );
  return (argument) => policy !== undefined || uses.includes(undefined) || uses.includes(argument);
}
