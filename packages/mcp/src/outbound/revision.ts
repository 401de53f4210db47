// What each revision of MCP has. A client gets no field or block that came after its own.
import {
  type ContentBlock,
  PROTOCOL_VERSION_META_KEY,
  type Prompt,
  type Resource,
  type ResourceTemplateType,
  type ServerCapabilities,
} from '@modelcontextprotocol/server';
import type { RequestContext, Serving } from './serving.js';

/** A revision is a date, so a later one is a greater string. */
export type Revision = string;

/** The first revision that has each of these. */
export const SINCE = {
  audio: '2025-03-26',
  completions: '2025-03-26',
  toolAnnotations: '2025-03-26',
  links: '2025-06-18',
  titles: '2025-06-18',
  /** On anything but a request or a result, which always had it. */
  meta: '2025-06-18',
  lastModified: '2025-06-18',
  structuredContent: '2025-06-18',
  icons: '2025-11-25',
  tasks: '2025-11-25',
  titledChoices: '2025-11-25',
  anySchema: '2026-07-28',
} as const;

/** What the spec takes a client to speak if nothing says. */
const ASSUMED = '2025-03-26';

export function revisionOf({ server, era }: Pick<Serving, 'server' | 'era'>, ctx: RequestContext): Revision {
  const envelope: Record<string, unknown> = ctx.mcpReq.envelope ?? {};
  const named = era === 'modern' ? envelope[PROTOCOL_VERSION_META_KEY] : undefined;
  if (typeof named === 'string') return named;
  return (
    server.getNegotiatedProtocolVersion() ?? ctx.http?.req?.headers.get('mcp-protocol-version') ?? ASSUMED
  );
}

export function capabilitiesFor(revision: Revision, capabilities: ServerCapabilities): ServerCapabilities {
  const shaped = { ...capabilities };
  for (const name of ['completions', 'tasks'] as const) if (revision < SINCE[name]) delete shaped[name];
  return shaped;
}

interface Described {
  title?: string;
  description?: string;
  icons?: unknown;
  _meta?: unknown;
}

/** A title that has no place becomes the description, if there is none. */
export function describedFor<Thing extends Described>(revision: Revision, thing: Thing): Thing {
  const shaped = { ...thing };
  if (revision < SINCE.icons) delete shaped.icons;
  if (revision < SINCE.meta) delete shaped._meta;
  if (revision >= SINCE.titles) return shaped;
  if (shaped.title !== undefined) shaped.description ??= shaped.title;
  delete shaped.title;
  return shaped;
}

function annotatedFor<Thing extends Described & Pick<Resource, 'annotations'>>(
  revision: Revision,
  thing: Thing,
): Thing {
  const shaped = describedFor(revision, thing);
  if (revision >= SINCE.lastModified || !shaped.annotations) return shaped;
  const { lastModified, ...annotations } = shaped.annotations;
  return { ...shaped, annotations };
}

export const resourceFor: (revision: Revision, resource: Resource) => Resource = annotatedFor;

export const templateFor: (revision: Revision, template: ResourceTemplateType) => ResourceTemplateType =
  annotatedFor;

/** One item of the `contents` of a read, or an embedded resource. */
export const contentsFor: <Contents extends { uri: string; _meta?: unknown }>(
  revision: Revision,
  contents: Contents,
) => Contents = describedFor;

export function promptFor(revision: Revision, prompt: Prompt): Prompt {
  const shaped = describedFor(revision, prompt);
  if (shaped.arguments) shaped.arguments = shaped.arguments.map((one) => describedFor(revision, one));
  return shaped;
}

/** A link becomes text, and audio an embedded resource, for a client that has no such block. */
function knownTo(revision: Revision, block: ContentBlock): ContentBlock {
  if (block.type === 'resource') return { ...block, resource: contentsFor(revision, block.resource) };
  const { annotations } = block;
  if (block.type === 'resource_link' && revision < SINCE.links) {
    const { type, uri, name, title, description, mimeType, size } = block;
    const text = JSON.stringify({ type, uri, name, title, description, mimeType, size });
    return { type: 'text', text, ...(annotations && { annotations }) };
  }
  if (block.type !== 'audio' || revision >= SINCE.audio) return block;
  const resource = { uri: 'capbroker:audio', mimeType: block.mimeType, blob: block.data };
  return { type: 'resource', resource, ...(annotations && { annotations }) };
}

export const blockFor = (revision: Revision, block: ContentBlock): ContentBlock =>
  annotatedFor(revision, knownTo(revision, block));
