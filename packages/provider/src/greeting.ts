import {
  ConnectionError,
  describeIssues,
  goodbyeOf,
  isLimitName,
  type Limits,
  messageOf,
  type RawFrame,
  resolveLimits,
  type Welcome,
  welcomeSchema,
} from '#protocol';

/** Reads the host's first frame. Throws a `ConnectionError` if it is a refusal, or no welcome at all. */
export function readWelcome(frame: RawFrame): { welcome: Welcome; limits: Limits } {
  if (frame.kind === 'link.close') {
    const { code, message } = goodbyeOf(frame);
    throw new ConnectionError(code, `the host refused the connection: ${message}`);
  }
  const checked = welcomeSchema.safeParse(frame);
  if (!checked.success) {
    throw new ConnectionError(
      'protocol_violation',
      `the host's welcome is not valid: ${describeIssues(checked.error.issues)}`,
    );
  }
  try {
    // A newer host may have limits that this version has never heard of.
    const known = Object.entries(checked.data.limits).filter(([name]) => isLimitName(name));
    return { welcome: checked.data, limits: resolveLimits(Object.fromEntries(known)) };
  } catch (error) {
    throw new ConnectionError('protocol_violation', `the host's limits are not valid: ${messageOf(error)}`);
  }
}
