import { type PromptBlock, toolOfCommand, withCommands } from '#contract';
import { Secrets, type ToolMarks } from '#host';
import { hasTooManyValues, isRecord, jsonFaultOf, MASK, messageOf, resultText, whyInexact } from '#protocol';
import { DEFAULT_BODY_VALUES } from './limits.js';
import type { Turn } from './options.js';

const USAGE =
  'No model is set up. Send /tools to list the tools, or /name {"json": "arguments"} to call one.';

function listTools({ tools }: Turn): string {
  const lines = withCommands(tools).map(
    ({ command, tool: { description } }) =>
      `/${command}${description ? ` - ${description.split('\n')[0]}` : ''}`,
  );
  return lines.length > 0 ? lines.join('\n') : 'No provider has published a tool.';
}

/** The text of a prompt that is a slash command. Attached documents are no part of it. */
export function commandOf({ content }: Pick<Turn, 'content'>): { name: string; rest: string } | undefined {
  const text = content
    .map((block) => (block.type === 'text' ? block.text : ''))
    .join('\n')
    .trim();
  if (!text.startsWith('/')) return undefined;
  const brace = text.search(/\s[{["]|\{/);
  const end = brace < 0 ? text.length : brace;
  return { name: toolOfCommand(text.slice(1, end).trim()), rest: text.slice(end).trim() };
}

function readArgs(text: string): Record<string, unknown> | string {
  if (hasTooManyValues(Buffer.from(text), DEFAULT_BODY_VALUES))
    return `they hold more than ${DEFAULT_BODY_VALUES} values`;
  try {
    const args: unknown = JSON.parse(text || '{}');
    return isRecord(args) ? (whyInexact(text) ?? args) : 'they are not an object';
  } catch (error) {
    return jsonFaultOf(error);
  }
}

/** A prompt as it may be stored. A command for a tool that takes secrets is written out again with masks. */
export function maskedCommand(
  content: readonly PromptBlock[],
  marksOf: (tool: string) => ToolMarks,
): readonly PromptBlock[] {
  const command = commandOf({ content });
  // Other text may begin with a slash too, such as a sentence about a path.
  const hasArgs = command?.rest && (command.rest.startsWith('{') || !/\s/.test(command.name));
  const marks = hasArgs ? marksOf(command.name).args : [];
  if (!command || marks.length === 0) return content;
  const args = readArgs(command.rest);
  const shown = typeof args === 'string' ? MASK : JSON.stringify(new Secrets().args(args, marks));
  return [
    { type: 'text', text: `/${command.name} ${shown}` },
    ...content.filter(({ type }) => type !== 'text'),
  ];
}

/** A `runTurn` that needs no model: `/tools` lists the tools, and `/name {json}` calls one. */
export async function commandTurns(turn: Turn): Promise<void> {
  const command = commandOf(turn);
  if (!command?.name) return turn.emitText(USAGE);
  if (command.name === 'tools') return turn.emitText(listTools(turn));
  const args = readArgs(command.rest);
  if (typeof args === 'string')
    return turn.emitText(`Nothing was called. Give the arguments as one JSON object: ${args}.`);
  turn.emitText(
    await turn.call(command.name, args).then((result) => resultText(result) || 'Done.', messageOf),
  );
}
