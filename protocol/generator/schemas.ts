import * as z from 'zod';
import {
  controlFrameSchema,
  helloSchema,
  hostFrameSchema,
  providerFrameSchema,
  registerFrameSchema,
  resultSchema,
  welcomeSchema,
} from '#protocol';
import { toolDescriptorSchema } from '../../packages/protocol/src/offers.js';
import { bytesSchema } from '../../packages/protocol/src/results.js';

const sources: [name: string, description: string, schema: z.ZodType][] = [
  [
    'provider-frame',
    'Any frame that a provider sends.',
    z.union([
      helloSchema,
      ...controlFrameSchema.options,
      registerFrameSchema,
      ...providerFrameSchema.options,
    ]),
  ],
  [
    'host-frame',
    'Any frame that a host sends.',
    z.union([welcomeSchema, ...controlFrameSchema.options, ...hostFrameSchema.options]),
  ],
  ['tool', "One of an offer's tools. The host checks each by itself.", toolDescriptorSchema],
  ['result', 'A result, whether it comes in a frame or in chunks.', resultSchema],
];

const bytesInJson = {
  type: 'object',
  properties: {
    $bytes: { type: 'string', pattern: '^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$' },
  },
  required: ['$bytes'],
  additionalProperties: false,
};

export function jsonSchemas(): [name: string, schema: object][] {
  return sources.map(([name, description, schema]) => [
    name,
    {
      title: `capbroker ${name}`,
      description,
      // As input, since that is what may be sent: defaults are optional, and unknown fields are allowed.
      ...z.toJSONSchema(schema, {
        io: 'input',
        unrepresentable: 'any',
        override({ zodSchema, jsonSchema }) {
          if (Object.is(zodSchema, bytesSchema)) Object.assign(jsonSchema, bytesInJson);
        },
      }),
    },
  ]);
}
