import {
  type Below,
  type Bytes,
  type ContentOf,
  type Depth,
  describeIssues,
  providerNameSchema,
  type SideOf,
  type ToolResult,
} from '#protocol';
import type { CallOptions } from './types.js';

interface Listed {
  readonly name: string;
  readonly input?: unknown;
  readonly output?: unknown;
  run(...args: never): unknown;
}

/** The type of a provider's list of tools. */
export type ToolList = readonly Listed[];

/** A value as it arrives: JSON and bytes, with no methods. */
type Arrived<Value, Left extends Depth = 8> = unknown extends Value
  ? Value
  : Left extends 0
    ? Value
    : Value extends Bytes
      ? Uint8Array
      : Value extends { toJSON(): infer Json }
        ? Json
        : Value extends readonly unknown[]
          ? { -readonly [Key in keyof Value]: Arrived<Value[Key], Below[Left]> }
          : Value extends object
            ? {
                -readonly [Key in keyof Value as Value[Key] extends CallableFunction
                  ? 0 extends 1 & Value[Key]
                    ? Key
                    : never
                  : Key]: Arrived<Value[Key], Below[Left]>;
              }
            : Value;

/** With an `output`, only a result that reports an error can be without content. */
type StructuredOf<
  Tool extends Listed,
  Content = ContentOf<Awaited<ReturnType<Tool['run']>>>,
  Output = SideOf<Tool['output'], 'output', unknown>,
> = Arrived<unknown extends Output ? Content : Output | Extract<Content, undefined>>;

type ResultOf<Content> = unknown extends Content
  ? ToolResult
  : Omit<ToolResult, 'structuredContent'> & { structuredContent: Content };

type Method<Args, Result> =
  Record<never, never> extends Args
    ? (args?: Args, options?: CallOptions) => Promise<Result>
    : (args: Args, options?: CallOptions) => Promise<Result>;

/** JavaScript reads these of its own accord, and must not start a call by doing so. */
type Reserved = 'then' | 'toJSON' | keyof typeof Object.prototype;
const isReserved = (name: string) => name === 'then' || name === 'toJSON' || name in Object.prototype;

/** What `host.toolsOf` gives: a method for each tool, which settles as `host.call` does. */
export type ToolsOf<Tools extends ToolList> = {
  readonly [Tool in Tools[number] as Exclude<Tool['name'], Reserved>]: Method<
    SideOf<Tool['input'], 'input', Record<string, unknown>>,
    ResultOf<StructuredOf<Tool>>
  >;
};

/** The names are known only to the compiler, so any name gives a method, and the host refuses a wrong one. */
export function toolsOf(
  provider: string,
  call: (name: string, args: unknown, options?: CallOptions) => Promise<ToolResult>,
): object {
  const checked = providerNameSchema.safeParse(provider);
  if (!checked.success)
    throw new TypeError(`host.toolsOf needs a provider's name: ${describeIssues(checked.error.issues)}`);
  return new Proxy(Object.freeze({}), {
    get: (plain, name) =>
      typeof name !== 'string' || isReserved(name)
        ? Reflect.get(plain, name)
        : (args: unknown, options?: CallOptions) => call(`${provider}/${name}`, args, options),
  });
}
