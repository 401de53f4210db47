import * as z from 'zod';
import { isRecord } from '#protocol';
import { apiErrorSchema } from './records.js';
import { statusByCode } from './refusals.js';
import type { Route } from './route.js';
import { routes } from './routes.js';

const BYTES = {
  type: 'object',
  properties: { $bytes: { type: 'string', contentEncoding: 'base64' } },
  required: ['$bytes'],
};

/** As input, so that a reply may gain fields without breaking a client made from this document. */
function schemaOf(schema: z.ZodType) {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === 'custom') Object.assign(jsonSchema, BYTES);
    },
  });
  return json;
}

const content = (schema: z.ZodType, type = 'application/json') => ({ [type]: { schema: schemaOf(schema) } });

function operationOf({ path, needs, summary, body, query, reply, status = 200, streams }: Route) {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const properties = query && schemaOf(query).properties;
  const inQuery = Object.entries(isRecord(properties) ? properties : {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }));
  return {
    summary,
    security:
      needs.length > 0 ? [...new Set([...needs, 'admin'])].map((role) => ({ token: [role] })) : undefined,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: content(body) },
    responses: {
      [status]: streams
        ? {
            description: 'Server-sent events. The schema is that of each "data".',
            content: content(reply, 'text/event-stream'),
          }
        : { description: 'Done.', content: content(reply) },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const spec of Object.values<Route>(routes)) {
    const path = `/api/${spec.path.replace(/:(\w+)/g, '{$1}')}`;
    paths[path] = { ...paths[path], [spec.method]: operationOf(spec) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'capbroker sessions', version: '1' },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: {
        Error: {
          description: `The code is one of: ${Object.keys(statusByCode).join(', ')}.`,
          content: content(apiErrorSchema),
        },
      },
    },
  };
}
