import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { explore } from 'capbroker/testkit';
import { stateMachinePage } from '../../../docs/generate.js';

const exploration = explore({ calls: 2 });

test('every state that one call can reach keeps the invariants', () => {
  assert.deepEqual(exploration.failures, []);
  assert.ok(exploration.oneCall.states > 1_000);
});

test('it reaches the phases of calls that outlive their outcome or their host', () => {
  const rules = exploration.rules.map(({ from, event, to }) => `${from} ${event} ${to}`);
  for (const rule of [
    'accepted park parked',
    'accepted result settled result',
    'settled kept ended',
    'settled reconciled_yes ended',
    'settled abandon ended',
    'detached held awaiting_interaction',
    'detached held delivering_interaction_result',
    'detached connection_lost settled outcome_unknown/maybe/host_restarted',
  ])
    assert.ok(rules.includes(rule), rule);
});

test('two calls on one broker keep to the model of what they share', () => {
  assert.deepEqual(exploration.failures, []);
  assert.ok(exploration.twoCalls.states > 1_000);
});

test('the state machine in the docs is the one in the code', () => {
  const page = readFileSync('docs/state-machine.md', 'utf8');
  assert.equal(page, stateMachinePage(exploration), 'docs/state-machine.md is stale: run `npm run docs`');
});
