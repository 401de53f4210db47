import {
  checkTool,
  describeIssues,
  describeLimit,
  isRecord,
  type Limits,
  messageOf,
  type RefusedTool,
  type RegisterFrame,
  registerFrameSchema,
  type ToolDescriptor,
  toWireValue,
  weigh,
} from '#protocol';
import { ANY_DEPTH, type CompiledSchema, compileSchema, type Schema } from './schema.js';
import type { Offer, Service, Tool } from './tool.js';

export interface PreparedTool {
  readonly tool: Tool;
  readonly descriptor: ToolDescriptor;
  readonly input: CompiledSchema;
  readonly output: CompiledSchema | undefined;
}

/** Everything a provider offers at one moment, ready to be registered and called. */
export interface Catalog {
  readonly offers: readonly (Omit<Offer, 'tools'> & { readonly tools: readonly PreparedTool[] })[];
  readonly tools: ReadonlyMap<string, PreparedTool>;
  readonly services: readonly Service[];
  readonly refused: readonly RefusedTool[];
}

const anyObject: CompiledSchema = {
  json: { type: 'object' },
  check: (value) =>
    isRecord(value) ? { value } : { issues: [{ message: 'the arguments must be an object' }] },
};

/** A descriptor sits under the frame, `offers`, its offer and `tools`. */
const DESCRIPTOR_DEPTH = 4;

async function compile(schema: Schema | undefined, side: 'input' | 'output') {
  try {
    return schema === undefined ? undefined : await compileSchema(schema, side);
  } catch (error) {
    throw new TypeError(`${side}: ${messageOf(error)}`);
  }
}

async function prepare(tool: Tool): Promise<PreparedTool | RefusedTool> {
  try {
    if (typeof tool?.run !== 'function')
      throw new TypeError('it has no run function; make tools with defineTool');
    const { name, description, readOnly, idempotent, meta } = tool;
    const input = (await compile(tool.input, 'input')) ?? anyObject;
    const output = await compile(tool.output, 'output');
    const described = {
      name,
      description,
      inputSchema: input.json,
      outputSchema: output?.json,
      readOnly,
      idempotent,
      meta,
    };
    const descriptor = checkTool(toWireValue(described, ANY_DEPTH));
    return 'reason' in descriptor ? descriptor : { tool, descriptor, input, output };
  } catch (error) {
    return { name: String(tool?.name ?? ''), reason: messageOf(error) };
  }
}

/** A bad tool is set aside with its reason. A bad offer or service throws. */
export async function buildCatalog(offers: readonly Offer[], services: readonly Service[]): Promise<Catalog> {
  const checked = registerFrameSchema.safeParse({
    kind: 'client.capability.register',
    registrationId: '0',
    offers,
    services,
  });
  if (!checked.success)
    throw new TypeError(`These cannot be published: ${describeIssues(checked.error.issues)}`);

  const tools = new Map<string, PreparedTool>();
  const refused: RefusedTool[] = [];
  const prepared: Catalog['offers'][number][] = [];
  for (const offer of offers) {
    const kept: PreparedTool[] = [];
    for (const tool of await Promise.all(offer.tools.map(prepare))) {
      if ('reason' in tool) {
        refused.push(tool);
      } else if (tools.has(tool.descriptor.name)) {
        refused.push({
          name: tool.descriptor.name,
          reason: 'an earlier tool of this provider has the same name',
        });
      } else {
        tools.set(tool.descriptor.name, tool);
        kept.push(tool);
      }
    }
    prepared.push({ ...offer, tools: kept });
  }
  return { offers: prepared, tools, services: [...services], refused };
}

/** Why a host with these limits could not take the tool even by itself, if it could not. */
function excessOf(descriptor: ToolDescriptor, limits: Limits): string | undefined {
  try {
    toWireValue(descriptor, limits.maxDepth - DESCRIPTOR_DEPTH);
  } catch {
    return `its schema is nested deeper than ${describeLimit(limits, 'maxDepth')} allows`;
  }
  if (weigh(descriptor, limits.maxMessageBytes) <= limits.maxMessageBytes) return undefined;
  return `its description and schemas are over ${describeLimit(limits, 'maxMessageBytes')}`;
}

/** The frame that publishes a catalog to a host with these limits. A tool's `meta` is left out before the tool is. */
export function registerFrame(
  catalog: Catalog,
  registrationId: string,
  limits: Limits,
  withMeta: boolean,
): RegisterFrame {
  const refused = [...catalog.refused];
  const fitting = ({ descriptor }: PreparedTool) => {
    const { meta, ...bare } = descriptor;
    if (withMeta && meta && !excessOf(descriptor, limits)) return descriptor;
    const reason = excessOf(bare, limits);
    if (reason) refused.push({ name: bare.name, reason });
    return reason ? [] : bare;
  };
  const offers = catalog.offers.map(
    ({ offerId, version = '0', hostPathAccess = 'none', affinity = 'call', tools }) => ({
      offerId,
      version,
      hostPathAccess,
      affinity,
      tools: tools.flatMap(fitting),
    }),
  );
  const services = catalog.services.map(({ serviceId, version }) => ({ serviceId, version }));
  return { kind: 'client.capability.register', registrationId, offers, services, refused };
}
