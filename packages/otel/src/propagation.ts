// Trace context into and out of a call's `meta`, under the keys that MCP has set aside for it in `_meta`.
import { type Context, createTraceState, isSpanContextValid, propagation, trace } from '@opentelemetry/api';
import { isRecord } from '#protocol';

type Carrier = Record<string, string>;

/** Version 00 ends after its flags, and a later one may go on. */
const TRACEPARENT = /^(?!ff|00-.{53})[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-.*)?$/;

/** For an app with no propagator. OpenTelemetry's own is in its SDK, which is not ours to load. */
const w3c = {
  extract(active: Context, { traceparent = '', tracestate }: Carrier): Context {
    const [, traceId = '', spanId = '', flags = ''] = TRACEPARENT.exec(traceparent) ?? [];
    const traceState = tracestate ? createTraceState(tracestate) : undefined;
    const remote = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), traceState, isRemote: true };
    return isSpanContextValid(remote) ? trace.setSpanContext(active, remote) : active;
  },
  inject(within: Context, carrier: Carrier): void {
    const span = trace.getSpanContext(within);
    if (!span || !isSpanContextValid(span)) return;
    carrier.traceparent = `00-${span.traceId}-${span.spanId}-${span.traceFlags.toString(16).padStart(2, '0')}`;
    const tracestate = span.traceState?.serialize();
    if (tracestate) carrier.tracestate = tracestate;
  },
};

const propagator = () => (propagation.fields().length > 0 ? propagation : w3c);

/** The context that `meta` carries, or else `active`. A propagator expects headers, so it is shown only text. */
export function parentIn(meta: unknown, active: Context): Context {
  if (!isRecord(meta)) return active;
  const texts = Object.entries(meta).filter(
    (member): member is [string, string] => typeof member[1] === 'string',
  );
  return propagator().extract(active, Object.fromEntries(texts));
}

export function carrierOf(within: Context): Carrier {
  const carrier: Carrier = {};
  propagator().inject(within, carrier);
  return carrier;
}
