// What each client is shown. It is not told of what the config keeps from it, or of what the rules would always deny it.
import type { ToolInfo } from 'capbroker/host';
import { denies, type Offering, type ToolName } from '#host';
import { type Offeror, offeringsOf } from '../offerings/offerings.js';
import type { Subject } from '../offerings/subject.js';
import type { Viewer } from './options.js';
import type { Setting } from './serving.js';

const findingFor = ({ core }: Setting, { caller }: Viewer, tool: ToolName, offering?: Offering) =>
  core.rulebook()?.find(tool, { args: undefined, lacksArgs: true, caller }, undefined, offering);

type Finding = ReturnType<typeof findingFor>;

/** The rules that ask, or that may. */
const askersIn = (finding: Finding) =>
  [finding, ...(finding?.doubts ?? [])].map((one) => one?.rule).filter((rule) => rule?.decision === 'ask');

/** Whether the rules deny it to this caller whatever the arguments are. */
export function isAlwaysDenied(
  setting: Setting,
  viewer: Viewer,
  tool: ToolName,
  offering?: Offering,
): boolean {
  const finding = findingFor(setting, viewer, tool, offering);
  return finding?.rule?.decision === 'deny' && finding.doubts.every(({ rule }) => rule.decision === 'deny');
}

/** Whether a call of it by this caller may have to wait for permission. */
export function mayAsk(setting: Setting, viewer: Viewer, tool: ToolName): boolean {
  return (
    setting.core.workings.calls.defaults.policy !== undefined ||
    askersIn(findingFor(setting, viewer, tool)).length > 0
  );
}

/** The tools that a client is told of. */
export function toolsInSight(setting: Setting, viewer: Viewer, sessionId: string | undefined): ToolInfo[] {
  const { host, sight } = setting.options;
  return host
    .tools({ sessionId })
    .filter((tool) => (sight?.sees(tool, viewer) ?? true) && !isAlwaysDenied(setting, viewer, tool));
}

/** One client's view of the MCP servers, for one request. */
export class View {
  #withTools: Set<string> | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly viewer: Viewer,
    private readonly sessionId: string | undefined,
  ) {}

  /** The servers of which it may be shown anything. */
  get offerors(): Offeror[] {
    return offeringsOf(this.setting.core)
      .visibleTo(this.sessionId)
      .filter(({ name }) => this.#seesAllOf(name) || this.#seesToolOf(name));
  }

  /** Those whose instructions are of use to it. */
  get usable(): Offeror[] {
    return this.offerors.filter(
      ({ name }) =>
        this.#seesToolOf(name) || !isAlwaysDenied(this.setting, this.viewer, { provider: name, name: '' }),
    );
  }

  /** A client that is offered only some of a server's tools gets nothing else of it, but for the pages of their apps. */
  sees({ name }: Offeror, { offering }: Subject): boolean {
    return this.#seesAllOf(name) || (offering.kind === 'resource' && offering.name.startsWith('ui://'));
  }

  isDenied(offeror: Offeror, subject: Subject): boolean {
    const { name, offering } = subject;
    if (offering.kind === 'prompt')
      return isAlwaysDenied(this.setting, this.viewer, { provider: offeror.name, name }, offering);
    const finding = this.#findingOn(offeror, subject);
    return finding !== undefined && denies(finding);
  }

  /** Whether it may come with the reply to `asked`. A rule that asks about it must have asked about that too. */
  comesWith(offeror: Offeror, subject: Subject, asked: Subject): boolean {
    const met = askersIn(this.#findingOn(offeror, asked));
    const own = askersIn(this.#findingOn(offeror, subject));
    return this.shows(offeror, subject) && own.every((rule) => met.includes(rule));
  }

  shows(offeror: Offeror, subject: Subject): boolean {
    return this.sees(offeror, subject) && !this.isDenied(offeror, subject);
  }

  #findingOn({ name: provider }: Offeror, { name, args, offering }: Subject): Finding {
    const { setting, viewer } = this;
    return setting.core
      .rulebook()
      ?.find({ provider, name }, { args, caller: viewer.caller }, undefined, offering);
  }

  /** Only a pattern for every tool of the provider matches the empty name. */
  #seesAllOf(provider: string): boolean {
    return this.setting.options.sight?.sees({ provider, name: '' }, this.viewer) ?? true;
  }

  #seesToolOf(provider: string): boolean {
    this.#withTools ??= new Set(
      toolsInSight(this.setting, this.viewer, this.sessionId).map((tool) => tool.provider),
    );
    return this.#withTools.has(provider);
  }
}
