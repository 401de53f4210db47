import type { Host } from 'capbroker/host';
import { coreOf } from '#host';
import { readOptions, type TraceOptions } from './options.js';
import { HostTracer } from './tracer.js';

/**
 * Reports each call that the host starts from now on to OpenTelemetry, as a span and in histograms. Returns the
 * function that stops it. A host has one tracer, so a second `traceCalls` stops the first.
 */
export function traceCalls(host: Host, options: TraceOptions = {}): () => void {
  const { stream, runtime } = coreOf(host, 'traceCalls').workings.calls;
  const tracer = new HostTracer(readOptions(options), runtime.log);
  const earlier = stream.tracer;
  stream.tracer = tracer;
  earlier?.stop();
  return () => {
    if (stream.tracer === tracer) stream.tracer = undefined;
    tracer.stop();
  };
}
