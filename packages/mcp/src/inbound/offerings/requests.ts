// The requests for resources, prompts and completions, as they go to a server.
import { isInputRequiredResult, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { type Log, pause, systemClock } from '#protocol';
import { passedOn } from '../../meta.js';
import type { ListName, Members } from '../../offerings/offerings.js';
import { answerInputs } from '../inputs.js';
import type { Lane } from '../pool/lane.js';
import type { RelayedCall } from '../relayed-call.js';
import { request } from '../request.js';

const MOST_LISTED = 10_000;
const MOST_PAGES = 1_000;
/** Between rounds in which a server asks nothing, and only wants to be asked again. */
const POLL_MS = 250;

const METHODS: Record<ListName, string> = {
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
  prompts: 'prompts/list',
};

const anyResult = z.looseObject({});

const send = (lane: Lane, call: RelayedCall, method: string, params: Members) =>
  request(lane, call, (options) =>
    lane.connection.client.request({ method, params }, anyResult, { ...options, allowInputRequired: true }),
  );

/** One request, through all its rounds. What the server asks or reports meanwhile goes to this call. */
export async function converse(
  lane: Lane,
  call: RelayedCall,
  method: string,
  params: Members,
): Promise<Members> {
  const { switchboard } = lane.fittings;
  const progressToken = switchboard.add(call);
  const _meta = { ...passedOn(call.ctx.meta), progressToken };
  let wasCut = false;
  try {
    for (let round = {}; ; ) {
      const result = await send(lane, call, method, { ...params, ...round, _meta });
      if (!isInputRequiredResult(result)) return result;
      const wanted = Object.entries(result.inputRequests ?? {});
      if (wanted.length === 0) await pause(systemClock, POLL_MS, 'request', call.ctx.signal);
      const inputResponses = wanted.length > 0 ? await answerInputs(lane, call, wanted) : undefined;
      round = { inputResponses, requestState: result.requestState };
    }
  } catch (error) {
    wasCut = call.mayHaveBegun && !(error instanceof ProtocolError);
    throw error;
  } finally {
    switchboard.remove(progressToken, wasCut);
  }
}

/** Every page, until the cursors end or repeat. */
export async function readList(lane: Lane, call: RelayedCall, name: ListName, log: Log): Promise<unknown[]> {
  let entries: unknown[] = [];
  const seen = new Set<unknown>();
  let cursor: unknown;
  while (!seen.has(cursor) && entries.length <= MOST_LISTED && seen.size < MOST_PAGES) {
    seen.add(cursor);
    const page = await send(lane, call, METHODS[name], { cursor }).catch((error): Members => {
      // Many servers with resources have no templates, and some mean the end by an empty cursor.
      const isEnd =
        error instanceof ProtocolError && (error.code === ProtocolErrorCode.MethodNotFound || cursor === '');
      if (isEnd) return {};
      throw error;
    });
    if (Array.isArray(page[name])) entries = entries.concat(page[name]);
    cursor = (lane.isModern ? page.nextCursor : page.nextCursor || undefined) ?? undefined;
  }
  if (entries.length > MOST_LISTED || !seen.has(cursor))
    log(
      'warn',
      `its ${METHODS[name]} is over ${MOST_LISTED} entries or ${MOST_PAGES} pages, so the rest is left out`,
    );
  return entries.slice(0, MOST_LISTED);
}
