import type { Readable, Writable } from 'node:stream';
import { type Answer, type FieldValue, type Form, inert, onAbort } from 'capbroker/protocol';
import { askField, type Terminal } from './fields.js';

export interface TerminalOptions {
  /** Default: standard input. */
  readonly input?: Readable & { readonly isTTY?: boolean };
  /** Default: standard error, which leaves standard output to data. */
  readonly output?: Writable;
}

async function show({ message, requester, fields, url }: Form, terminal: Terminal): Promise<Answer> {
  const { prompts, io } = terminal;
  prompts.intro(inert(`${requester.provider}/${requester.tool} asks`), io);
  prompts.log.message(message.split(/\r?\n/).map(inert), io);
  if (url !== undefined) prompts.log.message(`Open this page yourself, if you trust it: ${inert(url)}`, io);

  const values: Record<string, FieldValue> = {};
  for (const field of fields) {
    const entry = await askField(field, terminal);
    if (typeof entry === 'symbol') return { action: 'cancel' };
    if (entry !== undefined) values[field.name] = entry;
  }
  const question = fields.length > 0 ? 'Send this answer?' : 'Go ahead?';
  const agreed = await prompts.confirm({ ...io, message: question, initialValue: fields.length > 0 });
  if (typeof agreed === 'symbol') return { action: 'cancel' };
  return agreed ? { action: 'accept', values } : { action: 'decline' };
}

const FAREWELLS = { accept: 'Sent.', decline: 'Declined.', cancel: 'Cancelled.' };

/**
 * An `onInteraction` that asks in the terminal, one form at a time. Ctrl-C cancels the form. If the input
 * is not a terminal there is nobody to ask, and forms are declined as `unattended`.
 */
export function terminalForms({ input = process.stdin, output = process.stderr }: TerminalOptions = {}) {
  let last: Promise<unknown> = Promise.resolve();
  return (form: Form, { signal }: { readonly signal: AbortSignal }): Promise<Answer> => {
    if (!input.isTTY) return Promise.resolve({ action: 'decline', reason: 'unattended' });
    return new Promise((resolve, reject) => {
      // A form that is withdrawn while it waits its turn must not hold its call up.
      const unwatch = onAbort(signal, () => resolve({ action: 'cancel' }));
      const ask = async (): Promise<Answer> => {
        const prompts = await import('@clack/prompts');
        unwatch();
        if (signal.aborted) return { action: 'cancel' };
        const io = { input, output, signal };
        const answer = await show(form, { prompts, io });
        prompts.outro(signal.aborted ? 'The form was withdrawn.' : FAREWELLS[answer.action], io);
        return answer;
      };
      last = last.then(ask).then(resolve, reject);
    });
  };
}
