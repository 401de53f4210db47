// Requests that stand beside tools, such as the read of an MCP resource. A service carries them, and they are judged as tools are.
import { freeze } from './freeze.js';
import type { Offering } from './permissions/rules.js';
import type { ToolRoute } from './registration.js';
import type { Destination } from './routing.js';
import type { Call } from './types.js';

/** A call of a service, on behalf of an adapter's client. */
export interface Errand {
  readonly service: NonNullable<Call['service']>;
  /** Stands where a tool's name would, in the trail, in prompts and in conditions. */
  readonly name: string;
  readonly args: unknown;
  /** What it is about. Without this it is a service's call like any other, and is not judged. */
  readonly offering?: Offering;
}

export function routeOfErrand(
  { registration, credential, info: { provider, offerId, version } }: Destination,
  { service, name, offering }: Errand,
): ToolRoute {
  // A grant rests on the description, so it covers this resource or prompt alone.
  const description = offering?.name;
  const info = freeze({ name, description, inputSchema: {}, readOnly: true, provider, offerId, version });
  return {
    registration,
    connection: registration.connection,
    credential,
    offerId,
    hostPathAccess: 'none',
    affinity: 'call',
    descriptor: info,
    info,
    requester: freeze({ name: provider, provider, tool: name }),
    ...(offering ? { offering } : { service }),
  };
}
