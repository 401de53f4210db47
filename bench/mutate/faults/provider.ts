import { faultsIn } from '../fault.js';

export const providerFaults = [
  ...faultsIn('provider/src/execution.ts', {
    'tool-runs-before-admission': [
      'else this.#tell(',
      'else queueMicrotask(() => this.admit()), this.#tell(',
    ],
    'tool-signal-never-aborts': ['Abortable.abort(this.#context, this.#stopReason)', ''],
    'form-left-open-at-return': ['this.#asks?.withdrawAll();', ''],
    'ask-hangs-after-cancel': ['this.#asks?.abortAll(this.#stopReason);', ''],
  }),
  ...faultsIn('provider/src/ask-queue.ts', {
    'crossed-answer-fills-next-ask': ['open?.interactionId !== interactionId', '!open'],
    'asks-not-queued': ['this.#pending.push(ask) === 1', 'this.#pending.push(ask)'],
    'queued-ask-never-opens': ['else if (at === 0)', 'else if (false)'],
  }),
  ...faultsIn('provider/src/result-sender.ts', {
    'credit-not-spent': ['this.#credit--;', ''],
    'chunk-crosses-form': ['let wait = producer.formClosed()', 'let wait'],
  }),
  ...faultsIn('provider/src/host-connection.ts', {
    'call-runs-on-newest-tools': [
      'findTarget(this.#catalogs.get(frame.registrationId)',
      'findTarget([...this.#catalogs.values()].at(-1)',
    ],
    'cancel-ignored': ["?.stop('The host cancelled the call.')", ''],
    'tools-outlive-link': ['of this.#calls.all()', 'of []'],
  }),
  ...faultsIn('provider/src/connector.ts', {
    'forgotten-link-kept': ['if (!resumed)', 'if (false)'],
    'retry-timer-outlives-provider': ['this.#cancelRetry?.();', ''],
  }),
];
