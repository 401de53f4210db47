/** Freezes a wire value and everything in it. */
export function freeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null && !ArrayBuffer.isView(value)) {
    for (const part of Object.values(Object.freeze(value))) freeze(part);
  }
  return value;
}
