import type { Affinity, Answer, FieldInput, HostPathAccess, Progress } from '#protocol';
import type { Run, Seen, Unseen } from './returned.js';
import type { Schema, TypedSchema } from './schema.js';

/** A form of fields. With none it is a plain confirmation. */
export interface FieldsForm {
  readonly message: string;
  readonly fields?: readonly FieldInput[];
}

/** A form whose fields, and the type of whose values, come from the schema of a flat object. */
export interface SchemaForm<Values> {
  readonly message: string;
  readonly schema: TypedSchema<Values>;
}

/** A step that the person does in a browser. */
export interface UrlForm {
  readonly message: string;
  readonly url: string;
}

export interface AskOptions {
  /** Withdraws the form. The ask then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/**
 * Asks the person, with the call's clock stopped. Asks made in parallel are shown one at a time. It
 * rejects if the call is cancelled, and an ask still open when the tool returns resolves as `cancel`.
 */
export interface Ask {
  <Values>(form: SchemaForm<Values>, options?: AskOptions): Promise<Answer<Values>>;
  (form: FieldsForm | UrlForm, options?: AskOptions): Promise<Answer>;
}

/** What a service's method is given beside its input. */
export interface ServiceContext {
  readonly invocationId: string;
  /** Aborts when the host no longer wants the result: a cancel, a timeout, or a link that is gone for good. */
  readonly signal: AbortSignal;
  readonly progress: (progress: Progress) => void;
}

/** What a running tool is given beside its arguments. */
export interface ToolContext extends ServiceContext {
  readonly ask: Ask;
  /** Whether the host masks secrets. One that does not stores marked arguments, and `ask` will put no secret field to it. */
  readonly masksSecrets?: boolean;
  readonly sessionId: string | undefined;
  readonly turnId: string | undefined;
  readonly toolCallId: string | undefined;
  /** The caller's working directory. Set only if the offer has `hostPathAccess: 'cwd'`. */
  readonly cwd: string | undefined;
  readonly meta: Record<string, unknown> | undefined;
}

/** A tool, as `defineTool` describes it. */
export interface Tool<Args = unknown, Input extends Schema = Schema> {
  readonly name: string;
  readonly description?: string;
  /** Arguments that do not fit are refused before anything runs. Without it, any object fits. */
  readonly input?: Input;
  /** Describes and checks `structuredContent`. */
  readonly output?: Schema;
  /** It changes nothing, so the host may admit it in one round trip instead of two. */
  readonly readOnly?: boolean;
  /** A hint to callers that repeating it is harmless. Nothing repeats it by itself. */
  readonly idempotent?: boolean;
  /** JSON for callers, which the host passes on unread. An MCP client gets it as the tool's `_meta`. */
  readonly meta?: Record<string, unknown>;
  /** Returns a string, bytes, other JSON, `toolResult({…})` or an async iterable of bytes. A throw fails the call. */
  run(args: Args, ctx: ToolContext): unknown;
}

type ArgsOf<Input> = Input extends TypedSchema<infer Output> ? Output : Record<string, unknown>;

/** A tool whose name, schemas and return value are known to the compiler, for `host.toolsOf` to read. */
export interface DefinedTool<Input extends Schema, Name extends string, Output extends Schema, Returned>
  extends Tool<ArgsOf<Input>, Input> {
  readonly name: Name;
  readonly output?: Output;
  run(args: ArgsOf<Input>, ctx: ToolContext): Returned;
}

/** Describes a tool. It infers the type of the arguments from `input`, and holds what `run` returns to `output`. */
export function defineTool<
  Input extends Schema = Record<string, unknown>,
  Name extends string = string,
  Output extends Schema = Schema,
  Returned = Unseen,
>(
  tool: Omit<DefinedTool<Input, Name, Output, Returned>, 'run'> & {
    run: Run<[args: ArgsOf<Input>, ctx: ToolContext], Output, Returned>;
  },
): DefinedTool<Input, Name, Output, Seen<Returned>>;
export function defineTool(tool: Tool): Tool {
  return tool;
}

/** Tools that are published together, on the same terms. */
export interface Offer {
  readonly offerId: string;
  readonly version?: string;
  readonly tools: readonly Tool[];
  /** Default: `'none'`. */
  readonly hostPathAccess?: HostPathAccess;
  /** Default: `'call'`, so that each call may go to any instance. */
  readonly affinity?: Affinity;
}

/** Methods for the host app itself, called by id and exact version. They are not listed as tools. */
export interface Service {
  readonly serviceId: string;
  readonly version: string;
  readonly methods: Readonly<Record<string, (input: unknown, ctx: ServiceContext) => unknown>>;
}
