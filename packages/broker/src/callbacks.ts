import { type Log, messageOf } from '#protocol';

/** Calls code we do not own, which may return a value, return a promise or throw. */
export function attempt<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return Promise.resolve(work());
  } catch (error) {
    return Promise.reject(error);
  }
}

/** Runs an observer, which may throw or be async and reject, without letting it touch the call. */
export function contain(log: Log, label: string, name: string, observer: () => unknown): void {
  const report = (error: unknown) => log('error', `${label}: ${name} threw: ${messageOf(error)}`);
  try {
    const returned = observer();
    if (returned !== undefined) Promise.resolve(returned).catch(report);
  } catch (error) {
    report(error);
  }
}
