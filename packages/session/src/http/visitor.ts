import { type Caller, SERVER_TOKEN } from '#protocol';

/** Whoever sent a request. */
export interface Visitor {
  readonly caller: Caller;
  /** Whether the server knows its users, so that a request has no say in who answered. */
  readonly isNamed: boolean;
  /** Whether the same request would still come from the same person, with the same roles. Never rejects. */
  readonly isUnchanged?: () => Promise<boolean>;
}

/** The app itself, in this process. */
export const THE_APP: Visitor = { caller: SERVER_TOKEN, isNamed: false };

/** An answer, with the name that it is recorded under. */
export const signed = <Body extends { readonly approver?: string }>(
  body: Body,
  { caller, isNamed }: Visitor,
): Body => (isNamed ? { ...body, approver: caller.id } : body);
