/** The server heard the request and refused it, or failed. `code` is the one in its reply. */
export class ServerError extends Error {
  override readonly name = 'ServerError';

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    /** For `invalid_answer`: what is wrong with each field. */
    readonly issues: readonly { readonly field?: string; readonly message: string }[] = [],
  ) {
    super(message);
  }
}

/** No reply came. The request may or may not have been carried out. */
export class NetworkError extends Error {
  override readonly name = 'NetworkError';
  readonly code = 'network_error';
}

/** Whether the same request could succeed later. */
export function isPassing(error: unknown): boolean {
  return error instanceof NetworkError || (error instanceof ServerError && error.status >= 500);
}
