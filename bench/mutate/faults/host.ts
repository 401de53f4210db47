import { faultsIn } from '../fault.js';

export const hostFaults = [
  ...faultsIn('host/src/connection.ts', {
    'registration-released-in-use': ['|| this.#options.broker.holdsRegistration(registration.ref)', ''],
    'idle-registration-never-released': [
      'if (previous) this.releaseIfUnused',
      'if (false) this.releaseIfUnused',
    ],
    'lost-tools-stay-listed': ['if (this.#current) directory.remove(this.#current);', ';'],
  }),
  ...faultsIn('host/src/connections.ts', {
    'stale-hello-honoured': ['resume.attempt <= connection.lastAttempt', 'false'],
    'welcome-undercounts': [
      'received: connection.link.received',
      'received: Math.max(0, connection.link.received - 1)',
    ],
    'restarted-instance-not-evicted': ['overtaken ? connection : rival', 'undefined'],
    'released-connection-kept': ['this.#byId.delete(id)', '{}'],
  }),
];
