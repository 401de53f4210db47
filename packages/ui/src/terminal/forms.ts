import { askerOf, inertLines, shorten } from '#display';
import { type Answer, type FieldValue, type Form, inert } from '#protocol';
import type { Dialog } from './dialog.js';
import { askField } from './fields.js';
import { enqueue, type TerminalOptions } from './queue.js';

const LONGEST_MESSAGE = 20_000;

async function fill(dialog: Dialog, { fields, requester }: Form): Promise<Answer> {
  const values = new Map<string, FieldValue>();
  for (;;) {
    for (const field of fields) {
      const value = await askField(dialog, field, values.get(field.name));
      if (value === undefined) values.delete(field.name);
      else values.set(field.name, value);
    }
    await dialog.settle();
    // The heading may have scrolled away by now, so the last question names the asker again.
    const next = await dialog.choose({ title: `Send this to ${askerOf(requester)}?` }, [
      { value: 'accept', label: 'Send', key: 'y' },
      { value: 'change', label: 'Change my answers' },
      { value: 'decline', label: 'Decline', key: 'n' },
    ]);
    if (next === 'accept') return { action: 'accept', values: Object.fromEntries(values) };
    if (next === 'decline') return { action: 'decline' };
  }
}

async function confirm(dialog: Dialog, title: string, yes: string): Promise<Answer> {
  const agreed = await dialog.choose(
    { title },
    [
      { value: true, label: yes, key: 'y' },
      { value: false, label: 'Decline', key: 'n' },
    ],
    false,
  );
  return agreed ? { action: 'accept', values: {} } : { action: 'decline' };
}

function visit(dialog: Dialog, url: URL, asker: string): Promise<Answer> {
  dialog.screen.print(`\nOpen this page on ${url.host} yourself, if you trust it:`);
  // Not wrapped, so that it can be copied or clicked whole.
  dialog.screen.write(`   ${inert(url.href)}\n`);
  return confirm(dialog, `Tell ${asker} to go on?`, 'Go on: I have opened the page');
}

async function show(dialog: Dialog, form: Form): Promise<Answer> {
  const asker = askerOf(form.requester);
  dialog.screen.heading(`${asker} asks`);
  dialog.screen.print(inertLines(shorten(form.message, LONGEST_MESSAGE)));
  let answer: Answer;
  if (form.url !== undefined) answer = await visit(dialog, new URL(form.url), asker);
  else if (form.fields.length > 0) answer = await fill(dialog, form);
  else answer = await confirm(dialog, `Tell ${asker} to go ahead?`, 'Go ahead');
  dialog.screen.footing(answer.action === 'accept' ? 'Sent.' : 'Declined.');
  return answer;
}

/**
 * An `onInteraction` that asks in the terminal, one form at a time. Ctrl-C cancels the form. With no
 * terminal, or once its input has ended, forms are declined as `unattended`.
 */
export function terminalForms(options: TerminalOptions = {}) {
  return (form: Form, { signal }: { readonly signal: AbortSignal }): Promise<Answer> =>
    enqueue<Answer>(options, {
      signal,
      deliberate: form.fields.length === 0,
      ask: (dialog) => show(dialog, form),
      unanswered: (why) => (why === 'unattended' ? { action: 'decline', reason: why } : { action: 'cancel' }),
    });
}
