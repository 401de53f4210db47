import type { ServerCapabilities } from '@modelcontextprotocol/server';
import { callerOf } from '../caller.js';
import { capabilitiesFor, revisionOf } from '../revision.js';
import type { Rounds } from '../rounds.js';
import { clientNameOf, type Serving, type Setting } from '../serving.js';
import { View } from '../sight.js';
import { serveCompletions } from './completions.js';
import { Finder } from './finder.js';
import { instructionsOf } from './instructions.js';
import { type Listener, Listening, type ListenRequest } from './listening.js';
import { Peer } from './peer.js';
import { servePrompts } from './prompts.js';
import { serveResources } from './resources.js';
import { Visits } from './visit.js';

/** Declared whatever servers there are, since one that has them may join later. */
export const OFFERED: ServerCapabilities = {
  resources: { subscribe: true, listChanged: true },
  prompts: { listChanged: true },
  completions: {},
  logging: {},
};

/** Serves all of MCP that is not a tool, to the clients of one gateway. */
export class Desk {
  readonly #finder = new Finder();

  constructor(
    private readonly setting: Setting,
    private readonly rounds: Rounds,
  ) {}

  serve(serving: Serving): Peer {
    const visits = new Visits(serving, this.rounds);
    serveResources(serving, visits, this.#finder);
    servePrompts(serving, visits);
    serveCompletions(serving, visits, this.#finder);
    serving.server.use(
      serving.era === 'modern' ? 'server/discover' : 'initialize',
      async (request, ctx, next) => {
        const greeting = await next(request, ctx);
        const viewer = { clientName: clientNameOf(serving, ctx), caller: callerOf(ctx) };
        const instructions = instructionsOf(new View(serving, viewer, serving.options.sessionId).usable);
        return instructions ? { ...greeting, instructions } : greeting;
      },
    );
    if (serving.era === 'legacy')
      serving.server.use('initialize', async (request, ctx, next) => {
        const greeting = await next(request, ctx);
        return {
          ...greeting,
          capabilities: capabilitiesFor(revisionOf(serving, ctx), serving.server.getCapabilities()),
        };
      });
    return new Peer(serving, visits, this.#finder);
  }

  listen(request: ListenRequest, listener: Listener): Listening {
    return new Listening(this.setting, this.#finder, request, listener);
  }
}
