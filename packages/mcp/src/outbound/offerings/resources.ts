import { isSpecType, ProtocolError, type ReadResourceResult } from '@modelcontextprotocol/server';
import { aboutResource } from '../../offerings/subject.js';
import { contentsFor, resourceFor, revisionOf, templateFor } from '../revision.js';
import type { Serving } from '../serving.js';
import { type Address, aliasOf, asAsked, clashesIn } from './aliases.js';
import type { Finder } from './finder.js';
import { gather, type Kind, RESOURCES, TEMPLATES } from './lists.js';
import { checked, checkNoCursor } from './results.js';
import type { Visit, Visits } from './visit.js';

/** Asks each in turn until one does not refuse. If all do, the first refusal stands. */
async function firstToAnswer<Result>(
  [first, ...others]: readonly [Address, ...Address[]],
  ask: (address: Address) => Promise<Result>,
): Promise<Result> {
  try {
    return await ask(first);
  } catch (error) {
    const [next, ...rest] = others;
    if (!next || !(error instanceof ProtocolError)) throw error;
    return firstToAnswer([next, ...rest], ask).catch((later) => {
      throw later instanceof ProtocolError ? error : later;
    });
  }
}

async function read(given: string, finder: Finder, visit: Visit): Promise<ReadResourceResult> {
  return firstToAnswer(await finder.find(given, visit), async (address) => {
    const { offeror, uri } = address;
    const reply = await offeror.ask('resources/read', { uri }, aboutResource(uri), visit.options);
    const result = checked(reply, isSpecType.ReadResourceResult, offeror);
    // The read of a folder may bring what is in it.
    const contents = result.contents
      .filter(
        (one) => one.uri === uri || visit.view.comesWith(offeror, aboutResource(one.uri), aboutResource(uri)),
      )
      .map((one) => ({ ...one, uri: asAsked(one.uri, given, address) }));
    return { ...result, contents };
  });
}

export function serveResources(serving: Serving, visits: Visits, finder: Finder): void {
  const { server, owner } = serving;

  async function list<Entry>(kind: Kind<Entry>, visit: Visit): Promise<[Entry, key: string][]> {
    finder.forget(visit);
    const shown = (await gather(kind, visit, owner.log)).filter(({ offeror, entry }) =>
      visit.view.shows(offeror, aboutResource(kind.keyOf(entry))),
    );
    const clashes = clashesIn(shown.map(({ entry }) => kind.keyOf(entry)));
    return shown.map(({ offeror, entry }) => {
      const key = kind.keyOf(entry);
      return [entry, clashes.has(key) ? aliasOf(offeror, key) : key];
    });
  }

  server.setRequestHandler('resources/list', async ({ params }, ctx) => {
    checkNoCursor(params);
    const listed = await visits.plain(ctx, (visit) => list(RESOURCES, visit));
    return {
      resources: listed.map(([entry, uri]) => resourceFor(revisionOf(serving, ctx), { ...entry, uri })),
    };
  });

  server.setRequestHandler('resources/templates/list', async ({ params }, ctx) => {
    checkNoCursor(params);
    const listed = await visits.plain(ctx, (visit) => list(TEMPLATES, visit));
    const revision = revisionOf(serving, ctx);
    return {
      resourceTemplates: listed.map(([entry, uriTemplate]) =>
        templateFor(revision, { ...entry, uriTemplate }),
      ),
    };
  });

  server.setRequestHandler('resources/read', ({ params: { uri } }, ctx) =>
    visits.asking(`resource:${uri}`, ctx, isSpecType.ReadResourceResult, async (visit) => {
      const result = await read(uri, finder, visit);
      return {
        ...result,
        contents: result.contents.map((one) => contentsFor(revisionOf(serving, ctx), one)),
      };
    }),
  );
}
