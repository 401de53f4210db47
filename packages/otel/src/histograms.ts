import { type Context, type Histogram, type MeterProvider, metrics } from '@opentelemetry/api';
import type { RecordedCall } from '#host';
import { VERSION } from '#protocol';
import { isOfTool, seriesOf } from './attributes.js';
import type { Ending } from './ending.js';
import type { Times } from './stopwatch.js';

/** The convention's advice for a tool. */
const TOOL_BUCKETS = [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92];
/** From a second to a day. */
const PERSON_BUCKETS = [1, 2, 5, 10, 30, 60, 120, 300, 900, 3600, 14_400, 86_400];

type Instruments = Record<keyof Times, Histogram> & { readonly source: MeterProvider };

function instrumentsOf(source: MeterProvider): Instruments {
  const meter = source.getMeter('capbroker', VERSION);
  const histogram = (name: string, description: string, explicitBucketBoundaries: number[]) =>
    meter.createHistogram(name, { description, unit: 's', advice: { explicitBucketBoundaries } });
  return {
    source,
    total: histogram('gen_ai.execute_tool.duration', 'How long a call of a tool took.', TOOL_BUCKETS),
    provider: histogram('capbroker.call.provider_duration', 'How long its provider had it.', TOOL_BUCKETS),
    person: histogram('capbroker.call.person_duration', 'How long it waited for people.', PERSON_BUCKETS),
  };
}

/** The metrics of calls of tools. */
export class Histograms {
  #instruments: Instruments | undefined;

  record(call: RecordedCall, { attributes }: Ending, times: Times, within: Context): void {
    if (!isOfTool(call)) return;
    // Unlike a tracer, a meter that is made before the app registers its provider stays mute for good.
    const source = metrics.getMeterProvider();
    if (this.#instruments?.source !== source) this.#instruments = instrumentsOf(source);
    const series = { ...seriesOf(call), ...attributes };
    this.#instruments.total.record(times.total, series, within);
    // Zeros from calls that never waited would bury the waits.
    for (const party of ['provider', 'person'] as const)
      if (times[party] > 0) this.#instruments[party].record(times[party], series, within);
  }
}
