import { isSpecType } from '@modelcontextprotocol/server';
import { modelSafeName } from 'capbroker/host';
import { clip, type Log } from '#protocol';
import type { Offeror } from '../../offerings/offerings.js';
import { aboutPrompt } from '../../offerings/subject.js';
import { blockFor, promptFor, revisionOf } from '../revision.js';
import type { Serving } from '../serving.js';
import { badParams } from './errors.js';
import { gather, PROMPTS } from './lists.js';
import { checked, checkNoCursor } from './results.js';
import type { Visit, Visits } from './visit.js';

interface Named {
  readonly offeror: Offeror;
  readonly name: string;
}

const shownName = ({ offeror, name }: Named) => modelSafeName({ provider: offeror.name, name });

/** Takes the name that the list shows, or the prompt's own if only one server has it. */
export async function findPrompt(given: string, visit: Visit, log: Log): Promise<Named> {
  const { view } = visit;
  const offerors = view.offerors.filter(
    (one) => one.capabilities.prompts && view.sees(one, aboutPrompt(given)),
  );
  const joined = offerors
    .map((offeror) => ({ offeror, name: given.slice(offeror.name.length + 2) }))
    .find((one) => shownName(one) === given);
  if (joined) return joined;
  const listed = (await gather(PROMPTS, visit, log))
    .filter(({ offeror }) => offerors.includes(offeror))
    .map(({ offeror, entry }) => ({ offeror, name: entry.name }));
  const hashed = listed.find((one) => shownName(one) === given);
  if (hashed) return hashed;
  const bare = listed.filter(({ name }) => name === given);
  const allowed = bare.filter(({ offeror }) => !view.isDenied(offeror, aboutPrompt(given)));
  if (allowed.length > 1)
    throw badParams(`More than one server has this prompt. Ask for ${allowed.map(shownName).join(' or ')}.`);
  const found = allowed[0] ?? bare[0];
  if (found) return found;
  throw badParams(`Prompt ${clip(given)} not found. prompts/list gives the names.`);
}

export function servePrompts(serving: Serving, visits: Visits): void {
  const { server, owner } = serving;

  server.setRequestHandler('prompts/list', ({ params }, ctx) => {
    checkNoCursor(params);
    return visits.plain(ctx, async (visit) => ({
      prompts: (await gather(PROMPTS, visit, owner.log))
        .filter(({ offeror, entry }) => visit.view.shows(offeror, aboutPrompt(entry.name)))
        .map(({ offeror, entry }) =>
          promptFor(revisionOf(serving, ctx), { ...entry, name: shownName({ offeror, name: entry.name }) }),
        ),
    }));
  });

  server.setRequestHandler('prompts/get', ({ params }, ctx) =>
    visits.asking(`prompt:${params.name}`, ctx, isSpecType.GetPromptResult, async (visit) => {
      const { offeror, name } = await findPrompt(params.name, visit, owner.log);
      const args = params.arguments;
      const reply = await offeror.ask(
        'prompts/get',
        { name, arguments: args },
        aboutPrompt(name, args),
        visit.options,
      );
      const result = checked(reply, isSpecType.GetPromptResult, offeror);
      const revision = revisionOf(serving, ctx);
      return {
        ...result,
        messages: result.messages.map((one) => ({ ...one, content: blockFor(revision, one.content) })),
      };
    }),
  );
}
