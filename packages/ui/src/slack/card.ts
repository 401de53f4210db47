import type { types } from '@slack/bolt';
import type { PendingInteraction, PendingPermission, PendingRequest, Resolution } from 'capbroker/client';
import { idOfRequest } from '#contract';
import { argumentsText, askerOf, inertLines } from '#display';
import { inert, SERVER_TOKEN } from '#protocol';
import { descriptionOf } from '../permission-text.js';
import { fitsInModal } from './modal.js';
import { message, plain, SECTION_LENGTH, section } from './text.js';

export const ACTION_PREFIX = 'capbroker_';
const LABELS = {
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
          `Arguments: ${argumentsText(request.args, 2_900)}`,
          peopleOf(request),
        ];
  return [heading, ...texts.flatMap((text) => (text ? section(text) : []))];
}

/** Undefined if Slack cannot show this form. */
function choicesOf({ form }: PendingInteraction): (keyof typeof LABELS)[] | undefined {
  if (form.url !== undefined)
    return new URL(form.url).href.length <= SECTION_LENGTH ? ['visit', 'accept', 'decline'] : undefined;
  if (form.fields.length === 0) return ['accept', 'decline'];
  return fitsInModal(form.fields) ? ['open', 'decline'] : undefined;
}

/** Every button carries the request's id. */
export function openCard(request: PendingRequest) {
  const choices = 'form' in request ? choicesOf(request) : (['approve', 'deny'] as const);
  const url = 'form' in request && request.form.url ? new URL(request.form.url).href : undefined;
  const elements = (choices ?? (['decline'] as const)).map(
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
