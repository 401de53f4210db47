/** Runs code that we do not own. Whether it throws, or is async and rejects, `onError` is all that hears of it. */
export function contain(work: () => unknown, onError: (error: unknown) => void = () => {}): void {
  try {
    const returned = work();
    if (typeof returned === 'object' && returned !== null) Promise.resolve(returned).catch(onError);
  } catch (error) {
    onError(error);
  }
}
