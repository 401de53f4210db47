// The names of slash commands, which an editor is offered and a session reads.

interface Named {
  readonly provider: string;
  readonly name: string;
}

/** Each tool with its command: its own name where that means no other, and always one word, as editors require. */
export function withCommands<Tool extends Named>(tools: readonly Tool[]): { command: string; tool: Tool }[] {
  const counts = new Map([['tools', 1]]);
  for (const { name } of tools) counts.set(name, (counts.get(name) ?? 0) + 1);
  return tools.map((tool) => {
    const { provider, name } = tool;
    const shortest = counts.get(name) === 1 && !name.includes('/') ? name : `${provider}/${name}`;
    return { command: shortest.replace(/[\s{%]/g, encodeURIComponent), tool };
  });
}

/** The name of the tool that a command means. One that was typed with a bare `%` stands as it is. */
export function toolOfCommand(command: string): string {
  try {
    return decodeURIComponent(command);
  } catch {
    return command;
  }
}
