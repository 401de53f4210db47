const options = [
  { value: 'a', label: 'Apple' },
  { value: 'b', label: 'Pear' },
];

/** A field of each kind. */
export const FIELDS = [
  { kind: 'string', name: 'email', label: 'Email', required: true, format: 'email' },
  { kind: 'integer', name: 'count', label: 'Count', required: true, minimum: 1, maximum: 9 },
  { kind: 'number', name: 'ratio', label: 'Ratio', required: false, default: 0.5 },
  { kind: 'boolean', name: 'sure', label: 'Sure', required: true },
  { kind: 'single_select', name: 'one', label: 'One fruit', required: true, options },
  { kind: 'multi_select', name: 'many', label: 'Many fruits', required: false, options, default: ['a'] },
];

export const FILLED = {
  email: 'a@example.com',
  count: 3,
  ratio: 0.5,
  sure: true,
  one: 'b',
  many: ['a', 'b'],
};
