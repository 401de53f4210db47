// Run beside the app's own OpenTelemetry, whose tracer provider must be the one that gets the span.
import assert from 'node:assert/strict';
import { trace } from '@opentelemetry/api';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import { connectProvider, createHost } from 'capbroker';
import { traceCalls } from 'capbroker/otel';

trace.setGlobalTracerProvider(new BasicTracerProvider());
const host = createHost();
traceCalls(host);
await connectProvider({ host, name: 'p', tools: [{ name: 'meta', run: (_args, { meta }) => meta }] });
assert.match((await host.call('meta')).structuredContent.traceparent, /^00-\w{32}-\w{16}-01$/);
await host.close();
