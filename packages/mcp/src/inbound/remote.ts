import * as z from 'zod';

/** An MCP server that is reached over HTTP. */
export interface Remote {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export const remoteSchema = z.object({
  url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
});
