// Clicks and submissions. Each is acknowledged before anything is asked of the session server.
import type { App, BlockButtonAction, types, ViewSubmitAction } from '@slack/bolt';
import { type PendingPermission, ServerClient, ServerError } from 'capbroker/client';
import { idOfRequest } from '#contract';
import { messageOf } from '#protocol';
import { ACTION_PREFIX, uncutTextOf } from './card.js';
import type { Card, Cards } from './cards.js';
import type { Context } from './context.js';
import { MODAL_ID, modalOf, noticeModal, readModal } from './modal.js';
import { PAGE_ACTION, pageOf } from './pages.js';
import { optionsFor, refusalIn, whisper } from './people.js';
import { watchForSlips } from './slips.js';

type User = { readonly id: string; readonly name?: string; readonly username?: string };

export const NOT_ALLOWED = 'You are not on the list of people who may use this.';
const NOT_YOURS = 'You may not decide this request. It still waits for someone who may.';
const TOO_SOON =
  'That click came right after one on another card, so it was not taken. Click again if you meant it.';
const STALE = 'This no longer needs an answer.';

/** A name can be changed, so the id goes with it. */
const approverOf = ({ id, name, username = name }: User) => ({
  approver: username ? `${username} (${id})` : id,
});

const lateness = (message: string) => `${STALE} ${message}`;

function failureOf(error: unknown, context: Context): string {
  if (error instanceof ServerError && error.code === 'already_resolved') return lateness(error.message);
  return `Your answer was not taken: ${refusalIn(error, context) ?? messageOf(error)}`;
}

/** To someone who may not decide a request, the server says that there is none. The connector's own token knows better. */
async function whyUntaken({ sessionId, requestId }: PendingPermission, { server, tokenOf }: Context) {
  const { permissions = [] } = tokenOf ? await server.session(sessionId).snapshot() : {};
  return permissions.some((one) => one.requestId === requestId) ? NOT_YOURS : STALE;
}

export function listenForAnswers(
  app: App,
  cards: Cards,
  isAllowed: (user: string) => boolean,
  context: Context,
): void {
  const { slack, stopped } = context;
  const serverFor = async ({ id }: User) => new ServerClient(await optionsFor(id, context));

  const slipIn = watchForSlips();

  /** The pages show more than the card does, so the request must be in this person's own inbox. */
  const pageFor = async (user: User, { request }: Card, at: number) => {
    const id = idOfRequest(request);
    const inbox = context.tokenOf && (await (await serverFor(user)).inbox());
    return !inbox || [...inbox.permissions, ...inbox.interactions].some((one) => idOfRequest(one) === id)
      ? pageOf(uncutTextOf(request) ?? '-', at, id)
      : noticeModal(NOT_YOURS);
  };

  const turnPage = async (view_id: string, at: number, id: string, user: User) => {
    const card = cards.get(id);
    const view = !isAllowed(user.id)
      ? noticeModal(NOT_ALLOWED)
      : card
        ? await pageFor(user, card, at).catch((error) =>
            noticeModal(refusalIn(error, context) ?? messageOf(error)),
          )
        : noticeModal(cards.whyClosed(id) ?? STALE);
    await slack.views.update({ view_id, view });
  };

  /** Gives what to tell the person who clicked, if anything. */
  const onClick = async (
    choice: string,
    id: string,
    { user, channel, message: clicked, trigger_id }: BlockButtonAction,
  ) => {
    if (!isAllowed(user.id)) return NOT_ALLOWED;
    const card = cards.get(id);
    if (
      !card ||
      card.thread.channel !== channel?.id ||
      card.thread.thread_ts !== (clicked?.thread_ts ?? card.thread.thread_ts)
    )
      return cards.whyClosed(id) ?? STALE;
    const { request } = card;
    const open = async (modal: types.ModalView) => {
      const { view } = await slack.views.open({ trigger_id, view: modal });
      if (view?.id) card.modals.add(view.id);
      return undefined;
    };
    if (choice === 'show') return open(await pageFor(user, card, 0));
    const session = (await serverFor(user)).session(request.sessionId);
    if (!('form' in request)) {
      let late: string | undefined;
      const onLate = (message: string) => {
        late = lateness(message);
      };
      const decision = choice === 'approve' ? 'allow' : 'deny';
      if (await session.respondToPermission(id, decision, { ...approverOf(user), onLate })) return undefined;
      return late ?? whyUntaken(request, context);
    }
    if (choice !== 'open')
      return session.answer(id, { action: choice === 'accept' ? 'accept' : 'decline' }, approverOf(user));
    // The modal shows more of the form than its card does, so the server must let this person into the session.
    if (context.tokenOf) await session.snapshot();
    return open(modalOf(request));
  };

  app.action<BlockButtonAction>(new RegExp(`^${ACTION_PREFIX}`), async ({ ack, action, body }) => {
    await ack();
    const choice = action.action_id.slice(ACTION_PREFIX.length);
    if (choice === 'visit' || stopped.aborted) return;
    const { value: requestId = '', action_ts } = action;
    // Nothing is awaited, since some receivers hold the acknowledgement until this returns.
    if (body.view && choice.startsWith(PAGE_ACTION))
      return void turnPage(
        body.view.id,
        Number(choice.slice(PAGE_ACTION.length)),
        requestId,
        body.user,
      ).catch(context.report);
    const place = `${body.user.id} ${body.channel?.id} ${body.message?.thread_ts}`;
    const slip = slipIn({ place, requestId, choice, seconds: Number(action_ts) });
    if (slip === 'repeats') return;
    void (slip ? Promise.resolve(TOO_SOON) : onClick(choice, requestId, body))
      .catch((error) => failureOf(error, context))
      .then(
        (text) =>
          text &&
          body.channel &&
          whisper(
            context,
            { channel: body.channel.id, thread_ts: body.message?.thread_ts },
            body.user.id,
            text,
          ),
      );
  });

  app.view<ViewSubmitAction>(MODAL_ID, async ({ ack, body: { user }, view }) => {
    const card = cards.get(view.private_metadata);
    if (!isAllowed(user.id) || !card || !('form' in card.request) || stopped.aborted)
      return ack({
        response_action: 'update',
        view: noticeModal(
          isAllowed(user.id) ? (cards.whyClosed(view.private_metadata) ?? STALE) : NOT_ALLOWED,
        ),
      });
    const { form, sessionId, interactionId } = card.request;
    const { values, errors } = readModal(form.fields, view.state.values);
    if (Object.keys(errors).length > 0) return ack({ response_action: 'errors', errors });
    await ack();
    card.modals.delete(view.id);
    serverFor(user)
      .then((server) =>
        server.session(sessionId).answer(interactionId, { action: 'accept', values }, approverOf(user)),
      )
      .catch((error) => whisper(context, card.thread, user.id, failureOf(error, context)));
  });
}
