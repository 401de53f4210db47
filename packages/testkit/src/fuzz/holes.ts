/** Whether a message for people has a hole where a name or a reason should be. */
export const hasHole = (message: unknown): boolean =>
  typeof message !== 'string' ||
  /^$|^:|[:;] (\.|$)|(?<!received )\bundefined\b|\[object |\(\)(?! )/.test(message);
