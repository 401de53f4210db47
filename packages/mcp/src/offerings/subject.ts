// How a request for a resource or a prompt looks to the rules, to a person who is asked, and in the trail. Pure.
import type { Errand, Offering } from '#host';
import { fitOf } from './spellings.js';

export interface Subject extends Pick<Errand, 'name'> {
  readonly args: object;
  readonly offering: Offering;
}

export const aboutResource = (uri: string, verb: 'read' | 'subscribe' | 'complete' = 'read'): Subject => ({
  name: `resource:${verb}`,
  args: { uri },
  offering: { kind: 'resource', name: uri, fits: (pattern) => fitOf(uri, pattern) },
});

export const aboutPrompt = (
  name: string,
  args: object = {},
  verb: 'prompt' | 'complete' = 'prompt',
): Subject => ({
  name: `${verb}:${name}`,
  args,
  offering: { kind: 'prompt', name },
});
