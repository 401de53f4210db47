// The lists of all servers, gathered for one client.
import {
  isSpecType,
  type Prompt,
  type Resource,
  type ResourceTemplateType,
} from '@modelcontextprotocol/server';
import { CapabilityError, isRecord, type Log, messageOf } from '#protocol';
import type { ListName, Offeror } from '../../offerings/offerings.js';
import type { Visit } from './visit.js';

export interface Kind<Entry> {
  readonly name: ListName;
  readonly capability: 'resources' | 'prompts';
  is(entry: unknown): entry is Entry;
  keyOf(entry: Entry): string;
}

export const RESOURCES: Kind<Resource> = {
  name: 'resources',
  capability: 'resources',
  is: isSpecType.Resource,
  keyOf: ({ uri }) => uri,
};

export const TEMPLATES: Kind<ResourceTemplateType> = {
  name: 'resourceTemplates',
  capability: 'resources',
  is: isSpecType.ResourceTemplate,
  keyOf: ({ uriTemplate }) => uriTemplate,
};

export const PROMPTS: Kind<Prompt> = {
  name: 'prompts',
  capability: 'prompts',
  is: isSpecType.Prompt,
  keyOf: ({ name }) => name,
};

/** Some languages write every member, and give the unused ones as null. */
export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([key, member]) => [key, key === '_meta' ? member : withoutNulls(member)]),
  );
}

/** A client would refuse the whole list for one entry that it cannot read. */
export async function listOf<Entry>(
  kind: Kind<Entry>,
  offeror: Offeror,
  { options }: Visit,
): Promise<Entry[]> {
  const entries = (await offeror.list(kind.name, options)).map(withoutNulls).filter(kind.is);
  return [...new Map(entries.map((entry) => [kind.keyOf(entry), entry])).values()];
}

interface Listed<Entry> {
  readonly offeror: Offeror;
  readonly entry: Entry;
}

/** A server that cannot list costs only its own entries. */
export async function gather<Entry>(kind: Kind<Entry>, visit: Visit, log: Log): Promise<Listed<Entry>[]> {
  const offerors = visit.view.offerors.filter(({ capabilities }) => capabilities[kind.capability]);
  const lists = offerors.map(async (offeror) => {
    try {
      return (await listOf(kind, offeror, visit)).map((entry) => ({ offeror, entry }));
    } catch (error) {
      if (error instanceof CapabilityError && error.code === 'cancelled') throw error;
      log(
        'warn',
        `${offeror.name}: its ${kind.name} could not be listed, and are left out: ${messageOf(error)}`,
      );
      return [];
    }
  });
  return (await Promise.all(lists)).flat();
}
