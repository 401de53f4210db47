import { type CompleteRequest, type CompleteResult, isSpecType } from '@modelcontextprotocol/server';
import { CapabilityError, type Log } from '#protocol';
import type { Members, Offeror } from '../../offerings/offerings.js';
import { aboutPrompt, aboutResource, type Subject } from '../../offerings/subject.js';
import type { Serving } from '../serving.js';
import type { Finder } from './finder.js';
import { findPrompt } from './prompts.js';
import { checked } from './results.js';
import type { Visit, Visits } from './visit.js';

type Params = CompleteRequest['params'];

const NONE: CompleteResult = { completion: { values: [], hasMore: false } };

/** Nobody could answer a question at every key that is pressed. A grant still counts. */
const NOT_ASKED = { decision: 'deny', by: 'nobody', reason: 'nobody is asked about a completion' } as const;

async function ask(
  offeror: Offeror,
  params: Members,
  subject: Subject,
  visit: Visit,
): Promise<CompleteResult> {
  if (!offeror.capabilities.completions && !visit.view.isDenied(offeror, subject)) return NONE;
  let wasAsked = false;
  const onPermission = () => {
    wasAsked = true;
    return NOT_ASKED;
  };
  try {
    const reply = await offeror.ask('completion/complete', params, subject, {
      ...visit.options,
      onPermission,
    });
    return checked(reply, isSpecType.CompleteResult, offeror);
  } catch (error) {
    if (wasAsked && error instanceof CapabilityError) return NONE;
    throw error;
  }
}

/** The URI as far as these values make it. */
const filled = (template: string, values: Record<string, string>) =>
  template.replace(/\{([+#/.]?)([^{}*]+)\*?\}/g, (whole, sign: string, name: string) =>
    Object.hasOwn(values, name) ? `${sign.replace('+', '')}${values[name]}` : whole,
  );

async function complete(
  { ref, argument, context }: Params,
  finder: Finder,
  visit: Visit,
  log: Log,
): Promise<CompleteResult> {
  const valuesWith = (value: string) => ({ ...context?.arguments, [argument.name]: value });
  if (ref.type === 'ref/prompt') {
    const { offeror, name } = await findPrompt(ref.name, visit, log);
    const subject = aboutPrompt(name, valuesWith(argument.value), 'complete');
    return ask(offeror, { ref: { ...ref, name }, argument, context }, subject, visit);
  }
  const [{ offeror, uri }] = await finder.find(ref.uri, visit);
  const about = (value: string) => aboutResource(filled(uri, valuesWith(value)), 'complete');
  // What has been typed is sent to the server too, so it must not lead into what is denied.
  const typed = about(argument.value);
  const whole = aboutResource(uri, 'complete');
  const subject =
    argument.value && visit.view.isDenied(offeror, typed) && !visit.view.isDenied(offeror, whole)
      ? typed
      : whole;
  const result = await ask(offeror, { ref: { ...ref, uri }, argument, context }, subject, visit);
  const values = result.completion.values.filter((value) => !visit.view.isDenied(offeror, about(value)));
  // A total would tell how many were left out.
  return values.length === result.completion.values.length
    ? result
    : { ...result, completion: { values, hasMore: result.completion.hasMore } };
}

export function serveCompletions({ server, owner }: Serving, visits: Visits, finder: Finder): void {
  server.setRequestHandler('completion/complete', ({ params }, ctx) =>
    visits.plain(ctx, (visit) => complete(params, finder, visit, owner.log)),
  );
}
