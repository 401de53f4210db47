import type { types } from '@slack/bolt';
import type { PendingInteraction, PendingPermission, PendingRequest, Resolution } from 'capbroker/client';
import { idOfRequest } from '#contract';
import { argumentsText, askerOf, inertLines, termsOf, wholeArgumentsText } from '#display';
import { inert, SERVER_TOKEN } from '#protocol';
import { descriptionOf } from '../permission-text.js';
import { fitsInModal } from './modal.js';
import type { Posted } from './outbox.js';
import { message, plain, SECTION_LENGTH, section } from './text.js';

export const ACTION_PREFIX = 'capbroker_';
const ARGUMENTS_LENGTH = 2_900;
const LABELS = {
  show: 'Show all',
  approve: 'Approve',
  deny: 'Deny',
  open: 'Answer',
  accept: 'Confirm',
  decline: 'Decline',
  visit: 'Open the page',
};

const headingOf = (request: PendingRequest) =>
  'form' in request
    ? `${askerOf(request.form.requester)} asks`
    : `${askerOf(request)} needs permission to run`;

/** Empty where nobody is known by name. */
function peopleOf({ caller, approvers }: PendingPermission): string {
  const asker = caller === SERVER_TOKEN.id ? undefined : caller;
  const who = approvers
    ? `${approvers.join(' or ')}, but not by whoever asked`
    : asker && 'anyone with the role approve';
  return inert(
    [asker && `Asked by ${asker}.`, who && `It may be approved by ${who}.`].filter(Boolean).join(' '),
  );
}

/** The whole of a request's arguments or message, if its card has to cut them. */
export function uncutTextOf(request: PendingRequest): string | undefined {
  const isForm = 'form' in request;
  const whole = isForm ? inertLines(request.form.message) : wholeArgumentsText(request.args);
  return whole.length > (isForm ? SECTION_LENGTH : ARGUMENTS_LENGTH) ? whole : undefined;
}

function bodyOf(request: PendingRequest): types.KnownBlock[] {
  const heading: types.KnownBlock = {
    type: 'context',
    elements: [plain(headingOf(request), SECTION_LENGTH)],
  };
  const texts =
    'form' in request
      ? [inertLines(request.form.message), request.form.url && new URL(request.form.url).href]
      : [
          descriptionOf(request) && `It describes itself as: ${descriptionOf(request)}`,
          `Arguments: ${argumentsText(request.args, ARGUMENTS_LENGTH)}`,
          ...termsOf({ reason: request.reason }),
          peopleOf(request),
        ];
  return [heading, ...texts.flatMap((text) => (text ? section(text) : []))];
}

/** Undefined if Slack cannot show this form. */
function choicesOf(request: PendingInteraction): (keyof typeof LABELS)[] | undefined {
  const { form } = request;
  if (form.url !== undefined)
    return new URL(form.url).href.length <= SECTION_LENGTH ? ['visit', 'accept', 'decline'] : undefined;
  if (form.fields.length === 0) return ['accept', 'decline'];
  return fitsInModal(request) ? ['open', 'decline'] : undefined;
}

/** Every button carries the request's id. */
export function openCard(request: PendingRequest) {
  const choices = 'form' in request ? choicesOf(request) : (['approve', 'deny'] as const);
  const url = 'form' in request && request.form.url ? new URL(request.form.url).href : undefined;
  const more = uncutTextOf(request) === undefined ? [] : (['show'] as const);
  const elements = [...more, ...(choices ?? (['decline'] as const))].map(
    (choice, at): types.Button => ({
      type: 'button',
      action_id: ACTION_PREFIX + choice,
      text: plain(LABELS[choice], 75),
      value: idOfRequest(request),
      style: choices && at === 0 ? 'primary' : undefined,
      url: choice === 'visit' ? url : undefined,
    }),
  );
  const apology = choices
    ? []
    : [section(`This is too large for Slack. Answer it in the inspector, in session ${request.sessionId}.`)];
  return message(headingOf(request), [...bodyOf(request), ...apology, { type: 'actions', elements }]);
}

const STAND_IN = `${ACTION_PREFIX}stand_in:`;

const headingOnly = (request: PendingRequest, last: types.SectionBlock) =>
  message(headingOf(request), [
    { type: 'context', elements: [plain(headingOf(request), SECTION_LENGTH)] },
    last,
  ]);

/** In place of a card that Slack would not take. It has no button, so a block's id names the request. */
export const standInFor = (request: PendingRequest) =>
  headingOnly(request, {
    ...section(`Slack would not show this. Answer it in the inspector, in session ${request.sessionId}.`),
    block_id: STAND_IN + idOfRequest(request),
  });

export const closedStandIn = (request: PendingRequest, ending: string) =>
  headingOnly(request, section(ending));

/** The request that a message is the open card or the stand-in of. */
export function requestIdIn({ blocks }: Posted): string | undefined {
  const { block_id, elements } = blocks?.at(-1) ?? {};
  return block_id?.startsWith(STAND_IN)
    ? block_id.slice(STAND_IN.length)
    : elements?.find(({ action_id }) => action_id?.startsWith(ACTION_PREFIX))?.value;
}

/** `resolution` is missing if the closing event was not seen. */
export function endingOf(resolution: Resolution | undefined): string {
  if (!resolution) return 'This no longer needs an answer.';
  if (resolution.ending === 'timed_out') return 'Timed out: nobody answered in time.';
  if (resolution.ending === 'withdrawn')
    return `Withdrawn: ${inert(resolution.reason ?? 'this no longer needs an answer')}.`;
  const said =
    resolution.type === 'permission_resolved' ? resolution.decision : (resolution.answer?.action ?? 'cancel');
  const verb = {
    allow: 'Approved',
    deny: 'Denied',
    accept: 'Answered',
    decline: 'Declined',
    cancel: 'Cancelled',
  }[said];
  const { approver, surface } = resolution;
  return `${verb}${approver ? ` by ${approver}` : ''}${surface && surface !== 'slack' ? ` (${surface})` : ''}.`;
}

export const closedCard = (request: PendingRequest, ending: string) =>
  message(`${headingOf(request)}: ${ending}`, [...bodyOf(request), section(ending)]);

/** For a card whose request is no longer at hand. */
export function closedCopy({ blocks = [] }: Posted, ending: string) {
  const body = blocks.slice(0, -1).map(({ type = 'section', ...block }) => ({ type, ...block }));
  return message(ending, [...body, section(ending)]);
}
