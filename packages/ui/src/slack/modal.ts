// A form as a Block Kit modal. Fields and options go by their place, since Slack bounds the length of ids and values.
import type { types, ViewStateValue } from '@slack/bolt';
import type { PendingInteraction } from 'capbroker/client';
import { askerOf, inertLines, shorten } from '#display';
import { checkValue, type Field, type FieldValue, inert, isSecret } from '#protocol';
import { complaintAbout, readChoices, readTyped, rulesOf } from '../field-text.js';
import { plain, SECTION_LENGTH, section } from './text.js';

export const MODAL_ID = 'capbroker_form';
const ACTION_ID = 'value';
const MOST_BLOCKS = 100;
const MOST_BYTES = 250_000;
/** In a menu, or in one group of a menu; and the most groups. */
const MOST_OPTIONS = 100;
const LONGEST_INPUT = 3_000;
const SECRET_HINT = 'This is a secret. Slack shows it as you type and carries it, but it is never posted';
const YES_OR_NO = [
  { value: true, label: 'Yes' },
  { value: false, label: 'No' },
];

type Choice = { readonly value: string | boolean; readonly label: string };
const choicesOf = (field: Field): readonly Choice[] | undefined =>
  field.kind === 'boolean' ? YES_OR_NO : 'options' in field ? field.options : undefined;

/** As large as Slack may count it, with all but ASCII escaped. */
const bytesOf = (view: types.ModalView) => JSON.stringify(view).replace(/[^ -~]|[<>&/]/g, '\\u0000').length;

function fitsInInput(field: Field): boolean {
  if (field.kind === 'string') return (field.minLength ?? 0) <= LONGEST_INPUT;
  if (field.kind === 'multi_select' && (field.default?.length ?? 0) > MOST_OPTIONS) return false;
  return (choicesOf(field)?.length ?? 0) <= MOST_OPTIONS ** 2;
}

export function fitsInModal(request: PendingInteraction): boolean {
  const { fields } = request.form;
  return (
    fields.length <= MOST_BLOCKS - 2 && fields.every(fitsInInput) && bytesOf(modalOf(request)) <= MOST_BYTES
  );
}

/** What an input starts with. A secret is never shown, and Slack takes only so much. */
function presetOf(field: Field): string | undefined {
  const preset = isSecret(field) ? '' : String(field.default ?? '');
  return preset !== '' && preset.length <= LONGEST_INPUT ? preset : undefined;
}

/** Whether an empty input means the empty value: the person has taken the default out, and the field allows that. */
const canBeEmptied = (field: Field) =>
  field.kind === 'multi_select' ||
  (field.kind === 'string' && presetOf(field) !== undefined && !checkValue(field, ''));

function defaultNoticeOf(field: Field): string | undefined {
  if (field.default === undefined || field.default === '' || canBeEmptied(field)) return undefined;
  const shown = presetOf(field);
  return `Left empty, its default is sent${shown ? `: ${shorten(inert(shown), 100)}` : ''}`;
}

function menuOf(field: Field, choices: readonly Choice[]): types.InputBlock['element'] {
  const options = choices.map(({ value, label }, at) => ({
    text: plain(inert(label || String(value)), 75),
    value: String(at),
  }));
  const groups = Array.from({ length: Math.ceil(options.length / MOST_OPTIONS) }, (_, at) => ({
    label: plain(`From ${at * MOST_OPTIONS + 1}`, 75),
    options: options.slice(at * MOST_OPTIONS, (at + 1) * MOST_OPTIONS),
  }));
  const menu = { action_id: ACTION_ID, ...(groups.length > 1 ? { option_groups: groups } : { options }) };
  const preset = options.filter((_, at) => [field.default].flat().includes(choices[at]?.value));
  return field.kind === 'multi_select'
    ? { type: 'multi_static_select', ...menu, initial_options: preset.length > 0 ? preset : undefined }
    : { type: 'static_select', ...menu, initial_option: preset[0] };
}

function elementOf(field: Field): types.InputBlock['element'] {
  const choices = choicesOf(field);
  if (choices) return menuOf(field, choices);
  const initial_value = presetOf(field);
  const action_id = ACTION_ID;
  if (field.kind !== 'string')
    return { type: 'number_input', action_id, initial_value, is_decimal_allowed: field.kind === 'number' };
  if (field.format === 'date') return { type: 'datepicker', action_id, initial_date: initial_value };
  return {
    type: 'plain_text_input',
    action_id,
    initial_value,
    // An input of one line joins the lines that are pasted into it.
    multiline: !field.format,
  };
}

function inputOf(field: Field, at: number): types.InputBlock {
  // The description is cut first, so that it cannot push the notices out.
  const description = shorten(inertLines(field.description ?? ''), 1_600);
  const hint = [description, rulesOf(field), defaultNoticeOf(field), isSecret(field) && SECRET_HINT]
    .filter(Boolean)
    .join(' · ');
  return {
    type: 'input',
    block_id: `field_${at}`,
    label: plain(inert(field.label || field.name), 2_000),
    hint: hint ? plain(hint, 2_000) : undefined,
    optional: !field.required || field.default !== undefined,
    element: elementOf(field),
  };
}

const frame = { type: 'modal', title: plain('A tool asks', 24), close: plain('Close', 24) } as const;

export function modalOf({ form, interactionId }: PendingInteraction): types.ModalView {
  const asker: types.KnownBlock = {
    type: 'context',
    elements: [plain(`${askerOf(form.requester)} asks`, SECTION_LENGTH)],
  };
  const blocks = [asker, section(inertLines(form.message)), ...form.fields.map(inputOf)];
  return {
    ...frame,
    callback_id: MODAL_ID,
    private_metadata: interactionId,
    submit: plain('Submit', 24),
    blocks,
  };
}

export const noticeModal = (text: string): types.ModalView => ({ ...frame, blocks: [section(text)] });

function entryOf(field: Field, state: ViewStateValue | undefined): FieldValue | undefined {
  const choices = choicesOf(field);
  const typed = state?.value ?? state?.selected_date ?? '';
  if (!choices && typed === '') return canBeEmptied(field) ? '' : undefined;
  if (!choices) return readTyped(field, typed);
  if (field.kind !== 'multi_select') return choices[Number(state?.selected_option?.value)]?.value;
  return readChoices(
    field,
    (state?.selected_options ?? []).flatMap(({ value }) => field.options[Number(value)]?.value ?? []),
  );
}

/** What was entered, and by block what is wrong with it. */
export function readModal(fields: readonly Field[], state: Record<string, Record<string, ViewStateValue>>) {
  const values: Record<string, FieldValue | undefined> = {};
  const errors: Record<string, string> = {};
  fields.forEach((field, at) => {
    values[field.name] = entryOf(field, state[`field_${at}`]?.[ACTION_ID]);
    const complaint = complaintAbout(field, values[field.name]);
    if (complaint) errors[`field_${at}`] = complaint;
  });
  return { values, errors };
}
