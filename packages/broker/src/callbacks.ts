import { contain, type Log, messageOf } from '#protocol';

/** Calls code we do not own, which may return a value, return a promise or throw. */
export function attempt<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return Promise.resolve(work());
  } catch (error) {
    return Promise.reject(error);
  }
}

/** Runs an observer without letting it touch the call. */
export function observe(log: Log, label: string, name: string, observer: () => unknown): void {
  contain(observer, (error) => log('error', `${label}: ${name} threw: ${messageOf(error)}`));
}
