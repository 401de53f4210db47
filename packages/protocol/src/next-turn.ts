/** Runs `callback` on a later turn of the event loop, so that I/O and timers get theirs first. */
export const nextTurn: (callback: () => void) => void =
  typeof setImmediate === 'function' ? setImmediate : (callback) => setTimeout(callback);
