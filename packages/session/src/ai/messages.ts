// The messages of one request. Images go in user messages, the one place where every endpoint takes them.
import type { ModelMessage, ToolCallPart, ToolResultPart } from 'ai';
import type { Round } from './history.js';
import { type Image, withNote } from './output.js';
import type { Exchange, Step } from './steps.js';

/** For how many later turns an image is sent again. People go on asking about what they attached. */
const LATER_TURNS = { attached: 5, returned: 1 };
export const PER_REQUEST = { images: 8, bytes: 10_000_000 };

type Shown = ReadonlySet<Image>;

const exchangesIn = (step: Step) => step.filter((part) => part.type === 'tool-call');
const returnedIn = (steps: readonly Step[]) =>
  steps.flatMap(exchangesIn).flatMap(({ outcome }) => outcome.images);

export const imagesIn = ({ images, steps }: Round): Image[] => [...images, ...returnedIn(steps)];

/** The latest images that one request may carry. */
export function imagesToShow(rounds: readonly Round[]): Shown {
  const recent = rounds.flatMap(({ images, steps }, at) => {
    const age = rounds.length - 1 - at;
    const returned = returnedIn(steps);
    return [...(age <= LATER_TURNS.attached ? images : []), ...(age <= LATER_TURNS.returned ? returned : [])];
  });
  let room = PER_REQUEST.bytes;
  const fits = ({ bytes }: Image) => {
    room -= bytes.length;
    return room >= 0;
  };
  return new Set(
    recent
      .filter(({ flaw }) => !flaw)
      .slice(-PER_REQUEST.images)
      .reverse()
      .filter(fits),
  );
}

const hiddenOf = (images: readonly Image[], shown: Shown) => images.filter((image) => !shown.has(image));

const fileParts = (images: readonly Image[], shown: Shown) =>
  images
    .filter((image) => shown.has(image))
    .map(({ bytes, mediaType }) => ({ type: 'file' as const, data: bytes, mediaType }));

/** Version 2 of @ai-sdk/openai-compatible gives a signature under the endpoint's name, and seeks it under `google`. */
function callPartOf({ toolCallId, toolName, input, providerOptions }: Exchange): ToolCallPart {
  const { thoughtSignature } = Object.values(providerOptions ?? {}).find((one) => one.thoughtSignature) ?? {};
  const options = thoughtSignature ? { google: { thoughtSignature }, ...providerOptions } : providerOptions;
  return { type: 'tool-call', toolCallId, toolName, input, providerOptions: options };
}

function resultPartOf(
  { toolCallId, toolName, outcome, providerOptions }: Exchange,
  shown: Shown,
): ToolResultPart {
  const value = withNote(outcome.text, hiddenOf(outcome.images, shown));
  const output = { type: outcome.isError ? 'error-text' : 'text', value } as const;
  return { type: 'tool-result', toolCallId, toolName, output, providerOptions };
}

function messagesOfStep(step: Step, shown: Shown): ModelMessage[] {
  if (step.length === 0) return [];
  const content = step.map((part) => (part.type === 'tool-call' ? callPartOf(part) : part));
  const messages: ModelMessage[] = [{ role: 'assistant', content }];
  const exchanges = exchangesIn(step);
  if (exchanges.length > 0)
    messages.push({ role: 'tool', content: exchanges.map((one) => resultPartOf(one, shown)) });
  const pictures = exchanges.flatMap(({ toolCallId, outcome }) => {
    const files = fileParts(outcome.images, shown);
    const text = `The result of tool call ${toolCallId} holds what follows. It is not from the user.`;
    return files.length > 0 ? [{ type: 'text' as const, text }, ...files] : [];
  });
  if (pictures.length > 0) messages.push({ role: 'user', content: pictures });
  return messages;
}

/** `leftOut` counts the turns before these. */
export function messagesOf(rounds: readonly Round[], shown: Shown, leftOut: number): ModelMessage[] {
  const preface = leftOut > 0 ? `[Earlier turns left out for length: ${leftOut}.]\n` : '';
  return rounds.flatMap(({ prompt, images, steps }, at): ModelMessage[] => {
    const text = (at === 0 ? preface : '') + withNote(prompt, hiddenOf(images, shown));
    return [
      { role: 'user', content: [{ type: 'text', text }, ...fileParts(images, shown)] },
      ...steps.flatMap((step) => messagesOfStep(step, shown)),
    ];
  });
}
