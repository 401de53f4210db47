/** Resolves once every promise reaction that is already due has run, and all that those set off. */
export function settle(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
