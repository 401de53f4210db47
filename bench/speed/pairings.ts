import { BASELINE, peers } from './systems.js';
import { workloads } from './workloads.js';

/** One workload on two systems, which take turns. */
interface Pairing {
  readonly title: string;
  readonly workload: string;
  readonly system: string;
  readonly against: string;
}

const OURS = 'capbroker stdio';
const rows: readonly (readonly [title: string, workload: string, system: string, against: string])[] = [
  ['through the gateway, one at a time', 'echo', 'capbroker mcp', BASELINE],
  ['through the gateway, 64 in flight', 'echo64', 'capbroker mcp', BASELINE],
  ['through a relay that only parses, one at a time', 'echo', 'bare relay', BASELINE],
  ['through a relay that only parses, 64 in flight', 'echo64', 'bare relay', BASELINE],
  ["one at a time, admission: 'immediate'", 'guarded', 'capbroker immediate', BASELINE],
  ['in a session on a file, by client.run, 64 in flight', 'guarded64', 'capbroker session', OURS],
  ['in a session on a file, by host.call, 64 in flight', 'guarded64', 'capbroker sessionId', OURS],
  ['in a session on a file, by client.run, 64 in flight, readOnly', 'echo64', 'capbroker session', OURS],
  ['in a session on a file, by host.call, 64 in flight, readOnly', 'echo64', 'capbroker sessionId', OURS],
  ['longest stall for 16 MiB of JSON, sent as CBOR', 'stall', OURS, BASELINE],
  ['longest stall for 16 MiB of JSON, sent as text', 'stall', 'capbroker JSON', BASELINE],
  ["the host's CPU for a call, one at a time", 'cpu', OURS, 'capbroker released'],
  ["the host's CPU for a call, 64 in flight", 'cpu64', OURS, 'capbroker released'],
];

export const pairings: readonly Pairing[] = rows.map(([title, workload, system, against]) => ({
  title,
  workload,
  system,
  against,
}));

export const isCommon = (workload: string): boolean => !workloads[workload]?.onlyInPairs;

export function takesPart(name: string, workload: string): boolean {
  if (name in peers && isCommon(workload)) return true;
  return pairings.some((pair) => pair.workload === workload && [pair.system, pair.against].includes(name));
}
