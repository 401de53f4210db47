// What an editor shows around the conversation: config options and slash commands.
import type { AvailableCommand, SessionConfigOption } from '@agentclientprotocol/sdk';
import type { SessionConfig } from 'capbroker/client';
import type { ToolRecord } from '#contract';
import { isRecord, type PermissionMode } from '#protocol';

const MODES: Record<PermissionMode, string> = {
  default: "Follow the host's rules",
  ask: 'Ask before every tool',
  allow: 'Never ask',
  read_only: 'Read-only tools only',
};

export function configOptionsOf({ model, models, permissionMode }: SessionConfig): SessionConfigOption[] {
  const mode: SessionConfigOption = {
    id: 'permissionMode',
    name: 'Permissions',
    category: 'mode',
    type: 'select',
    currentValue: permissionMode,
    options: Object.entries(MODES).map(([value, name]) => ({ value, name })),
  };
  if (model === undefined) return [mode];
  const options = [...new Set([...models, model])].map((value) => ({ value, name: value }));
  return [
    { id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: model, options },
    mode,
  ];
}

export function commandsOf(tools: readonly ToolRecord[]): AvailableCommand[] {
  const counts = new Map([['tools', 1]]);
  for (const { name } of tools) counts.set(name, (counts.get(name) ?? 0) + 1);
  const commands = tools.map(({ provider, name, description = '', inputSchema: { properties } }) => {
    const names = isRecord(properties) ? Object.keys(properties) : [];
    return {
      name: counts.get(name) === 1 && !name.includes('/') ? name : `${provider}/${name}`,
      description: description.split('\n')[0] || `A tool of ${provider}`,
      input:
        names.length > 0
          ? { hint: `{ ${names.map((one) => `${JSON.stringify(one)}: …`).join(', ')} }` }
          : undefined,
    };
  });
  return [{ name: 'tools', description: 'List the tools' }, ...commands];
}
