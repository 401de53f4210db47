// Writes state-machine.md from what the explorer sees the broker's `step` do.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Exploration, explore } from 'capbroker/testkit';

type Rule = Exploration['rules'][number];

function groupBy(rules: readonly Rule[], keyOf: (rule: Rule) => string): [string, Rule[]][] {
  const groups = new Map<string, Rule[]>();
  for (const rule of rules) groups.set(keyOf(rule), [...(groups.get(keyOf(rule)) ?? []), rule]);
  return [...groups];
}

const eventsOf = (rules: readonly Rule[]) => [...new Set(rules.map(({ event }) => event))];
const isEnding = ({ to }: Rule) => to.startsWith('ended');

/** An arrow with more events than this shows their number, and leaves their names to the table. */
const MOST_NAMED = 2;

function diagram(rules: readonly Rule[]): string[] {
  const moves = rules.filter(({ from, to }) => from !== to && from !== 'ended');
  const arrows = groupBy(
    moves,
    (rule) => `${rule.from} --> ${isEnding(rule) ? '[*]' : rule.to.split(' ')[0]}`,
  );
  return arrows.map(([arrow, group]) => {
    const events = eventsOf(group);
    return `  ${arrow}: ${events.length > MOST_NAMED ? `${events.length} events` : events.join(', ')}`;
  });
}

/** A longer list, which is mostly frames out of order, is folded away. */
const MOST_LISTED = 8;

function listOf(events: readonly string[]): string {
  const list = events.join(', ');
  return events.length > MOST_LISTED
    ? `<details><summary>${events.length} events</summary>${list}</details>`
    : list;
}

function table(rules: readonly Rule[]): string[] {
  const merged = rules.map((rule) => ({ ...rule, to: rule.to.replace(/^settled /, 'ended ') }));
  return groupBy(merged, ({ from }) => from).flatMap(([from, ofPhase]) => {
    const targets = groupBy(ofPhase, ({ to }) => to).sort(
      ([, one], [, other]) => Number(one.some(isEnding)) - Number(other.some(isEnding)),
    );
    const rows = new Map<string, string[]>();
    for (const [to, group] of targets) {
      const events = listOf(eventsOf(group));
      const target = to === from ? 'stays' : to.replace(/^(ended )?(.*)$/, '$1`$2`');
      rows.set(events, [...(rows.get(events) ?? []), target]);
    }
    return [...rows].map(
      ([events, ends], at) => `| ${at === 0 ? `\`${from}\`` : ''} | ${events} | ${ends.join(' or ')} |`,
    );
  });
}

export function stateMachinePage({ rules }: Exploration): string {
  return `# The state machine of a call

This page records what the broker's pure \`step\` did in every state that the [explorer](fuzzing.md#exploring)
reached. \`npm run docs\` writes it, and a test fails when it is stale. Edit \`docs/generate.ts\`, not this file.

Before this, a call may be \`judging\`: it waits for a restart, a journal or a policy, and its provider has not heard of it. If they
allow it, it is dispatched. A refusal, a cancel, its deadline or the loss of its provider ends it with \`ran: 'no'\`.

A read-only call that needs no permission prompt is admitted as it is sent, so in \`dispatched\` it takes
what other calls take only in \`accepted\`.

Three phases are for calls that outlive their outcome or their host:

- \`settled\`: the caller has its outcome, and the provider is not yet released. A call passes through it if its outcome is
  unknown and its provider can say what became of it, or if it is durable and its outcome is not yet \`kept\` on disk. The
  table shows that outcome as \`ended\`.
- \`parked\`: the host is stopping, and leaves the call, with no outcome, for its next life.
- \`detached\`: an earlier life admitted the call, and its provider has yet to say that it is \`held\`. Its form can be answered
  meanwhile. A restored call whose outcome was unknown starts in \`settled\`.

\`\`\`mermaid
stateDiagram-v2
  [*] --> dispatched
  [*] --> detached: restore
  [*] --> settled: restore
${diagram(rules).join('\n')}
\`\`\`

## Transitions

Events have the explorer's names: frames from the provider, well formed or not, then answers, timers, writes,
the caller's own acts and the host's. An event that a phase does not list is ignored there. One that is listed twice
depends on the call's options or on what came before. A failure is written \`code/ran\`; see [errors](errors.md).

| phase | events | lead to |
|---|---|---|
${table(rules).join('\n')}
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(new URL('state-machine.md', import.meta.url), stateMachinePage(explore({ calls: 1 })));
