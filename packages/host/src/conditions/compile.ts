// A rule's `when`, as CEL. The host loads this on first need, so it imports only types from the rest of the package.
import {
  type ASTNode,
  TypeError as CheckError,
  Environment,
  EvaluationError,
  ParseError,
} from '@marcbachmann/cel-js';
import type { CompileCondition, Facts } from '../permissions/condition.js';
import { realDisk } from './disk.js';
import { rationedWithin } from './ration.js';
import { Unclear } from './spelling.js';
import { checkFolder } from './within.js';

/** Of the evaluation under way. The library gives a function nothing but its arguments. */
let within = rationedWithin(realDisk);

const environment = new Environment({ homogeneousAggregateLiterals: false })
  .registerVariable('args', 'dyn')
  .registerVariable('tool', 'string')
  .registerVariable({ name: 'caller', schema: { id: 'string', roles: 'list<string>' } })
  .registerFunction('within(dyn, string): bool', (path: unknown, folder: string) => within(path, folder));

function divisor(value: number): number {
  if (value === 0) throw new Unclear('it divides by zero');
  return value;
}

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / divisor(right),
  '%': (left, right) => left % divisor(right),
};

// A number in JSON is a double, and `1` in CEL is an int. By itself CEL compares the two, but does no sums with them.
for (const [sign, apply] of Object.entries(ARITHMETIC))
  for (const pair of [
    `double ${sign} int`,
    `int ${sign} double`,
    ...(sign === '%' ? ['double % double'] : []),
  ])
    environment.registerOperator(`${pair}: double`, (left: number | bigint, right: number | bigint) =>
      apply(Number(left), Number(right)),
    );

/** The library tells a value's type by its `constructor`, which in an object could be an argument's name. */
function toCel(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return new Uint8Array(value.buffer, value.byteOffset, value.length);
  if (Array.isArray(value)) return value.map(toCel);
  return new Map(Object.entries(value).map(([key, item]) => [key, toCel(item)]));
}

/** The rules of one call share one. */
const contexts = new WeakMap<Facts, object>();

function contextOf(facts: Facts): object {
  const { args, lacksArgs, tool, caller } = facts;
  const context = contexts.get(facts) ?? {
    ...(!lacksArgs && { args: toCel(args ?? {}) }),
    tool,
    caller: { id: caller?.id ?? '', roles: caller?.roles ?? [] },
  };
  contexts.set(facts, context);
  return context;
}

/** The library's own messages quote values, so this is made of the condition's text alone. */
function describeDoubt(error: unknown, source: string): string {
  if (error instanceof Unclear) return error.message;
  if (!(error instanceof EvaluationError) || !error.node) return 'it fails on these arguments';
  const part = source.slice(error.node.start, error.node.end);
  if (error.code === 'no_such_key') return `${part} is missing`;
  return `${part} ${/overload|type/.test(error.code) ? 'has a value of the wrong type' : 'fails on these arguments'}`;
}

const isNode = (part: unknown): part is ASTNode => typeof part === 'object' && part !== null && 'op' in part;

function nodesIn(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesIn);
  return isNode(part) ? [part, ...nodesIn(part.args)] : [];
}

const textOf = (node: ASTNode | undefined) =>
  node?.op === 'value' && typeof node.args === 'string' ? node.args : undefined;

/** Throws for a folder or a pattern that is written out, and that no call could be tested against. */
function checkLiterals(node: ASTNode): void {
  const folder = node.op === 'call' && node.args[0] === 'within' ? textOf(node.args[1][1]) : undefined;
  if (folder !== undefined) checkFolder(folder, realDisk);
  const pattern = node.op === 'rcall' && node.args[0] === 'matches' ? textOf(node.args[2][0]) : undefined;
  if (pattern !== undefined) RegExp(pattern);
}

/** Throws if `tool` is compared with a name that holds a provider. */
function checkToolNames(node: ASTNode): void {
  if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return;
  if (!node.args.some((side) => side.op === 'id' && side.args === 'tool')) return;
  const names = node.args.flatMap((side) => (side.op === 'list' ? side.args : [side])).map(textOf);
  const qualified = names.find((name) => name && /.(\/|__)./.test(name));
  if (qualified)
    throw new TypeError(`tool is the bare name, with no provider; put "${qualified}" in the rule's "tool"`);
}

/** An argument's type is not known until the call, but a sum is never true or false, and nor is `args`. */
const mayBeBoolean = (type: string | undefined, { op }: ASTNode) =>
  type === 'bool' || (type === 'dyn' && !(op in ARITHMETIC || op === '-_' || op === 'id'));

function parse(source: string) {
  const evaluate = environment.parse(source);
  const { error, type } = evaluate.check();
  if (error) throw error;
  if (!mayBeBoolean(type, evaluate.ast)) throw new TypeError('must be true or false, such as args.n > 5');
  const nodes = nodesIn(evaluate.ast);
  nodes.forEach(checkLiterals);
  nodes.forEach(checkToolNames);
  return evaluate;
}

function describeFault(error: unknown): string {
  if (error instanceof ParseError || error instanceof CheckError)
    return error.range ? `${error.summary}, at character ${error.range.start + 1}` : error.summary;
  return error instanceof Error ? error.message : String(error);
}

export const compileCondition: CompileCondition = (source) => {
  try {
    const evaluate = parse(source);
    return (facts) => {
      within = rationedWithin(realDisk);
      try {
        const value: unknown = evaluate(contextOf(facts));
        return typeof value === 'boolean' ? value : { doubt: 'it gave neither true nor false' };
      } catch (error) {
        return { doubt: describeDoubt(error, source) };
      }
    };
  } catch (error) {
    return describeFault(error);
  }
};
