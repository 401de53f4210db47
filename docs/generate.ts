// Writes state-machine.md from what the explorer sees the broker's `step` do.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Exploration, explore } from 'capbroker/testkit';
import { PHASES, phrasesOf } from './state-words.js';

type Rule = Exploration['rules'][number];

function groupBy(rules: readonly Rule[], keyOf: (rule: Rule) => string): [string, Rule[]][] {
  const groups = new Map<string, Rule[]>();
  for (const rule of rules) groups.set(keyOf(rule), [...(groups.get(keyOf(rule)) ?? []), rule]);
  return [...groups];
}

const eventsOf = (rules: readonly Rule[]) => phrasesOf(rules.map(({ event }) => event));
/** How the call ends: `result`, or `code/ran` with perhaps a `/reason`. */
const outcomeOf = ({ to }: Rule) => to.split(' ')[1];

const OFF_THE_DIAGRAM = ['withdrawing', 'settled', 'detached', 'parked'];
/** An arrow with more events than this leaves them to the tables. */
const MOST_NAMED = 2;

function diagram(rules: readonly Rule[]): string[] {
  const moves = rules.filter(
    (rule) =>
      rule.from !== rule.to &&
      ![rule.from, rule.to].some((phase) => OFF_THE_DIAGRAM.includes(phase)) &&
      (outcomeOf(rule) ?? 'result') === 'result',
  );
  return groupBy(moves, (rule) => `${rule.from} --> ${outcomeOf(rule) ? '[*]' : rule.to}`).map(
    ([arrow, group]) => {
      const events = eventsOf(group);
      return events.length > MOST_NAMED
        ? `  ${arrow}`
        : `  ${arrow}: ${events.join(' or ').replaceAll('`', '')}`;
    },
  );
}

function consequenceOf(rule: Rule): string {
  const outcome = outcomeOf(rule);
  if (rule.to === 'ended') return 'is over, and its provider is released';
  if (!outcome) return rule.to === rule.from ? 'stays in this phase' : `moves to \`${rule.to}\``;
  if (outcome === 'result') return 'ends with its result';
  if (rule.from === 'withdrawing') return 'fails, for the cause that brought it here';
  const [code, ran, reason] = outcome.split('/');
  return `fails as \`${code}\` (${reason ? `\`${reason}\`` : `\`ran: '${ran}'\``})`;
}

/** A longer list, which is mostly frames out of order, is folded away. */
const MOST_LISTED = 6;

function listOf(events: readonly string[]): string {
  const list = events.join('; ');
  return events.length > MOST_LISTED
    ? `<details><summary>any of ${events.length} events</summary>${list}</details>`
    : list;
}

/** Moves come first, then a result, then failures. */
const rankOf = (rule: Rule) => (outcomeOf(rule) ? (outcomeOf(rule) === 'result' ? 1 : 2) : 0);

function section(phase: string, meaning: string, rules: readonly Rule[]): string {
  const own = rules.filter(({ from }) => from === phase).sort((one, other) => rankOf(one) - rankOf(other));
  const consequences = new Map<string, string[]>();
  for (const [then, group] of groupBy(own, consequenceOf)) {
    const when = listOf(eventsOf(group));
    consequences.set(when, [...(consequences.get(when) ?? []), then]);
  }
  const rows = [...consequences].map(([when, thens]) => `| ${when} | ${thens.join(', or ')} |`);
  const table = rows.length > 0 ? ['', '| when | the call |', '|---|---|', ...rows] : [];
  return [`### \`${phase}\``, '', meaning, ...table].join('\n');
}

export function stateMachinePage({ rules }: Exploration): string {
  const wordless = rules.find(({ from }) => !(from in PHASES));
  if (wordless) throw new Error(`Say what the phase "${wordless.from}" means in docs/state-words.ts.`);
  return `# The state machine of a call

Use this page to look up what the host does when something happens to a call: a cancel while a form is open, say, or a
link that is lost halfway through a result. A call is always in one _phase_, and each event may move it to another.

| word | meaning |
|---|---|
| frame | One message of the [wire protocol](../protocol/README.md), such as \`call\` or \`result\`. |
| admit | The host lets the tool begin. Until then the tool has certainly not run. |
| release | The host tells the provider that it may forget the call. |
| chunk | One piece of a stream, or of a result that is too large for one frame. |
| durable | A call that [goes on after its host restarts](durable.md). |

The diagram shows the ways to a result. The tables add the failures, and the phases of calls that outlive their host.

\`\`\`mermaid
stateDiagram-v2
  [*] --> dispatched
${diagram(rules).join('\n')}
\`\`\`

## Transitions

An event that a phase does not list is ignored there. Where one is listed twice, the call's options or its past decide
which row applies. For example, a form fails a call that has used up \`maxFormsPerCall\`, or that is a service's.

A failure is given by its [error code](errors.md), with its \`ran\` in brackets. \`outcome_unknown\` always has
\`ran: 'maybe'\`, so its \`reason\` is in the brackets instead.

The tables record what the broker's \`step\` function did in every state that the [explorer](fuzzing.md#exploring) reached.
The explorer leaves out the first phase below, and one event: a [close that does not wait for people](host.md#closing),
which declines an open form.

The host's \`call_phase\` event reports the phases from \`dispatched\` to \`withdrawing\`, and gives \`draining\` as \`chunked\`.

### \`judging\`

The provider has not heard of the call. The host is waiting for the provider to restart, for a write to disk, or for the
policy to decide. A call with nothing to wait for skips this phase. If the call is allowed, it moves to \`dispatched\`. A
refusal, a cancel, its deadline or the loss of its provider ends it with \`ran: 'no'\`.

${Object.entries(PHASES)
  .map(([phase, meaning]) => section(phase, meaning, rules))
  .join('\n\n')}

## Changing this page

\`npm run docs\` writes it from \`docs/generate.ts\` and \`docs/state-words.ts\`, and a test fails when it is stale.
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(new URL('state-machine.md', import.meta.url), stateMachinePage(explore({ calls: 1 })));
