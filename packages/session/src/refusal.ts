import { type RefusalCode, statusByCode } from '#contract';

/** A request that was not carried out. Its message goes to the client. */
export class Refusal extends Error {
  readonly status: (typeof statusByCode)[RefusalCode];

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly issues?: { field?: string; message: string }[],
  ) {
    super(message);
    this.status = statusByCode[code];
  }
}

export function notFound(
  what: 'session' | 'turn' | 'call' | 'interaction' | 'permission' | 'grant',
  id: string,
): never {
  throw new Refusal(`unknown_${what}`, `There is no ${what} ${JSON.stringify(id.slice(0, 256))}.`);
}
