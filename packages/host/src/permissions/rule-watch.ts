import { modelSafeName } from '../model-names.js';
import { offerNearest } from '../nearest.js';
import type { Runtime } from '../runtime.js';
import type { Rule } from '../types.js';
import { matcher, type ToolName } from './rule-names.js';
import type { CompiledRule, Rulebook } from './rules.js';

/** What a host has at this moment. */
export interface Stock {
  tools(sessionId: string | undefined): readonly ToolName[];
  /** The names of all that are connected, or that the host starts or dials. */
  providers(): readonly string[];
  /** Whether the host starts or dials a provider of this name, which may not be up. */
  expects(provider: string, sessionId: string | undefined): boolean;
}

function describeMiss({ provider = '*', tool = '*' }: Rule, all: readonly ToolName[]): string {
  const providers = matcher(provider);
  const tools = all.filter((one) => providers.test(one.provider));
  const [kind, wanted, names] =
    tools.length === 0 && provider !== '*'
      ? ['provider with tools', provider, all.map((one) => one.provider)]
      : [
          provider === '*' ? 'tool' : `tool of ${provider}`,
          tool,
          tools.flatMap((one) => [one.name, `${one.provider}/${one.name}`, modelSafeName(one)]),
        ];
  return `"${wanted}" matches no ${kind}${offerNearest(wanted, names)}`;
}

/** Tells the rules of each provider that comes, and warns once of each rule that matches nothing. */
export class RuleWatch {
  /** Where each rule is written, for a host whose rules come from a file. */
  places: readonly string[] = [];
  /** Those that have matched no tool yet, and have not been warned of. */
  readonly #pending: Set<CompiledRule>;
  readonly #stops: (() => void)[];
  #isReviewed = false;

  constructor(
    private readonly book: Rulebook,
    private readonly stock: Stock,
    private readonly runtime: Pick<Runtime, 'events' | 'log'>,
  ) {
    this.#pending = new Set(
      book.rules.filter(
        ({ written: { provider = '*', tool = '*', resource, prompt } }) =>
          provider + tool !== '**' && !resource && !prompt,
      ),
    );
    for (const provider of stock.providers()) book.meet(provider);
    const onTools = (provider: string, names: readonly string[]) => {
      for (const rule of this.#pending) {
        const tools = names.map((name) => ({ provider, name }));
        if (tools.some((tool) => book.names(rule, tool))) this.#pending.delete(rule);
        else if (rule.named === provider) this.#warn(rule, tools);
      }
    };
    for (const tool of stock.tools(undefined))
      for (const rule of this.#pending) if (book.names(rule, tool)) this.#pending.delete(rule);
    this.#stops = [
      ...(['health_changed', 'provider_connected'] as const).map((event) =>
        runtime.events.on(event, ({ provider }) => book.meet(provider.name)),
      ),
      runtime.events.on('tools_changed', ({ provider }) => onTools(provider.name, provider.tools)),
    ];
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  /** Takes it that the providers have come. Only the first use counts. A rule for one that is not up waits for it. */
  review(sessionId?: string): void {
    if (this.#isReviewed) return;
    this.#isReviewed = true;
    for (const rule of this.#pending)
      if (!(rule.named && this.stock.expects(rule.named, sessionId)))
        this.#warn(rule, this.stock.tools(sessionId));
  }

  #warn(rule: CompiledRule, tools: readonly ToolName[]): void {
    this.#pending.delete(rule);
    const [at, place] = [this.book.rules.indexOf(rule), this.places];
    this.runtime.log(
      'warn',
      `${place[at] ? `${place[at]}: ` : ''}rules[${at}]: ${describeMiss(rule.written, tools)}.`,
    );
  }
}
