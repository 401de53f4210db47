// A prompt as it is sent, and as it is kept. Clients refuse a kept block of a type that they do not know, so an
// image or a link is kept as a `resource`, whose text tells those clients what it is.
import * as z from 'zod';

const text = z.string();
const textBlockSchema = z.object({ type: z.literal('text'), text });
const resourceSchema = z.object({ uri: text, text, mimeType: text.optional() });

export const promptBlockSchema = z.discriminatedUnion('type', [
  textBlockSchema,
  z.object({
    type: z.literal('resource'),
    resource: resourceSchema.extend({
      /** For an image: its bytes, in base64. `text` is then a note that stands for it. */
      image: text.optional(),
      /** For a link: the name of what it points to. `text` is then a note that stands for it. */
      link: text.optional(),
    }),
  }),
]);

const base64Schema = text.refine(
  (data) => data.length % 4 === 0 && /^[A-Za-z0-9+/]+={0,2}$/.test(data),
  'must be the bytes of the image in base64, with no "data:" before them',
);

export const promptInputSchema = z.discriminatedUnion('type', [
  textBlockSchema,
  // A kept block may be sent again.
  z.object({
    type: z.literal('resource'),
    resource: resourceSchema.extend({ image: base64Schema.optional(), link: text.optional() }),
  }),
  z.object({
    type: z.literal('image'),
    mimeType: text.regex(/^image\/[\w.+-]{1,100}$/i, 'must be the type of an image, such as image/png'),
    data: base64Schema,
    uri: text.optional(),
  }),
  z.object({
    type: z.literal('resource_link'),
    uri: text,
    name: text,
    mimeType: text.optional(),
    /** What it is, or why it was not opened. */
    description: text.optional(),
  }),
]);

/** A piece of a prompt as a session keeps it: the person's words, or something that they attached. */
export type PromptBlock = z.output<typeof promptBlockSchema>;
/** A piece of a prompt to send: words, a document, an image in base64, or a link, which is never opened. */
export type PromptInput = z.output<typeof promptInputSchema>;

export function promptBlockOf(input: PromptInput): PromptBlock {
  if (input.type === 'image') {
    const { uri = 'attachment:image', mimeType, data: image } = input;
    return { type: 'resource', resource: { uri, mimeType, text: `An image (${mimeType}).`, image } };
  }
  if (input.type !== 'resource_link') return input;
  const { uri, name, mimeType, description } = input;
  const note = `A link to ${name}, which was not opened.${description ? ` ${description}` : ''}`;
  return { type: 'resource', resource: { uri, mimeType, text: note, link: name } };
}
