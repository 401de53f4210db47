/** The command line is wrong, as opposed to the work having failed. */
export class UsageError extends Error {}
