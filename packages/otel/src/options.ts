import { isRecord } from '#protocol';

/** What leaves the host with a call's telemetry. */
export interface TraceOptions {
  /** Put a call's arguments on its span, with its secrets masked. Default: false. */
  readonly arguments?: boolean;
  /** Put a call's result on its span, with its secrets masked. Default: false. */
  readonly results?: boolean;
  /** Send trace context to providers and MCP servers. Default: true. */
  readonly propagate?: boolean;
}

const NAMES = ['arguments', 'results', 'propagate'];

/** Strict, since `'false'` from an environment variable would otherwise export what was meant to stay. */
export function readOptions(given: TraceOptions): Required<TraceOptions> {
  const options: unknown = given;
  if (!isRecord(options)) throw new TypeError('The options of traceCalls must be an object.');
  for (const [name, value] of Object.entries(options)) {
    if (!NAMES.includes(name))
      throw new TypeError(`traceCalls has no option ${name}. It takes ${NAMES.join(', ')}.`);
    if (value !== undefined && typeof value !== 'boolean')
      throw new TypeError(`The option ${name} of traceCalls must be true or false.`);
  }
  return {
    arguments: given.arguments ?? false,
    results: given.results ?? false,
    propagate: given.propagate ?? true,
  };
}
