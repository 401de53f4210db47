import assert from 'node:assert/strict';
import { context, metrics, propagation, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';

export const REMOTE = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8) };
export const traceparentOf = ({ traceId, spanId }) => `00-${traceId}-${spanId}-01`;
export const endOf = ({ attributes }) => [
  attributes['capbroker.call.outcome'],
  attributes['capbroker.call.ran'],
];

/** Registers the real SDK for one test. `spans` fails unless each span so far has been ended, and only once. */
export function sdk(t, { processors = [], propagator = undefined } = {}) {
  const exporter = new InMemorySpanExporter();
  const ends = [];
  const counter = {
    onStart: (span) => void ends.push(t.mock.method(span, 'end').mock),
    onEnd() {},
    async forceFlush() {},
    async shutdown() {},
  };
  const spanProcessors = [counter, new SimpleSpanProcessor(exporter), ...processors];
  const measured = new InMemoryMetricExporter(1);
  const meters = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter: measured })] });
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors }));
  metrics.setGlobalMeterProvider(meters);
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  if (propagator) propagation.setGlobalPropagator(propagator);
  t.after(async () => {
    for (const api of [trace, metrics, context, propagation]) api.disable();
    await meters.shutdown();
  });
  return {
    spans() {
      assert.deepEqual(
        ends.map((end) => end.callCount()),
        ends.map(() => 1),
      );
      return exporter.getFinishedSpans();
    },
    async metric(name) {
      await meters.forceFlush();
      const all = measured.getMetrics().at(-1)?.scopeMetrics[0].metrics;
      return all?.find(({ descriptor }) => descriptor.name === name);
    },
  };
}

/** Runs `work` inside a span of the app's, and gives that span's context too. */
export const inSpan = (work) =>
  trace.getTracer('app').startActiveSpan('app', async (span) => {
    const value = await work().finally(() => span.end());
    return { value, outer: span.spanContext() };
  });
