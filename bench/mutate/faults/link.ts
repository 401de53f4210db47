import { faultsIn } from '../fault.js';

export const linkFaults = [
  ...faultsIn('protocol/src/link/link.ts', {
    'no-replay': ['.rewind(peerReceived)', '.confirm(peerReceived)'],
    'ack-one-too-many': ['received: this.#received', 'received: this.#received + 1'],
    'no-flush-after-ack': ['if (this.#outbox.refill()) this.#flushSoon();', 'this.#outbox.refill();'],
    'lazy-frame-never-flushed': [
      "if (urgency === 'lazy')",
      "if (urgency === 'lazy') return added; if (false)",
    ],
    'grace-timer-survives-resume': ['this.#cancelGrace?.();', ''],
    'heartbeat-outlives-channel': ['this.#heartbeat?.stop();', ''],
    'no-grace': ['limits.resumeGraceMs === 0', 'true'],
    'old-channel-close-drops-new': ['return;\n        if (fault)', ';\n        if (fault)'],
    'ping-unanswered': ["frame.kind === 'link.ping'", 'false'],
    'traffic-not-counted-as-life': ['this.#heartbeat?.heard();', ''],
    'outbox-kept-after-end': ['this.#outbox.discard(reason);', ''],
  }),
  ...faultsIn('protocol/src/link/replay-buffer.ts', {
    'replay-delivers-twice': [
      'this.confirm(received);\n    this.#written = received;',
      'this.#written = this.#confirmed;',
    ],
    'replay-skips-a-frame': [
      'this.#written = received;',
      'this.#written = Math.min(received + 1, this.#written);',
    ],
    'resume-refused-when-up-to-date': ['received >= this.#confirmed', 'received > this.#confirmed'],
  }),
  ...faultsIn('protocol/src/link/outbox.ts', {
    'waiting-frame-dropped': ['this.replay.push(waiter.frame);', ''],
    'waiting-sender-never-woken': ['waiter.resolve();', ''],
    'bulk-sender-never-woken': ['this.#bulkSenders.shift()?.resolve()', 'this.#bulkSenders.shift()'],
    'waiting-bytes-leak': ['this.#overflowBytes = 0;', ''],
  }),
  ...faultsIn('protocol/src/link/heartbeat.ts', {
    'silence-never-noticed': ['this.#missed >= MISSED_HEARTBEATS', 'false'],
    'dropped-after-one-missed-beat': ['>= MISSED_HEARTBEATS', '>= 1'],
  }),
  ...faultsIn('protocol/src/release.ts', {
    'release-steps-not-awaited': ['await waiting', 'void waiting'],
    'release-drops-before-settling': ['settleCalls, dropRegistrations]', 'dropRegistrations, settleCalls]'],
    'release-stops-calls-last': [
      '[stopCalls, withdrawForms, settleCalls,',
      '[withdrawForms, settleCalls, stopCalls,',
    ],
    'release-never-completes': ['this.#complete();', ''],
  }),
];
