// What an editor shows around the conversation: config options and slash commands.
import type { AvailableCommand, SessionConfigOption } from '@agentclientprotocol/sdk';
import { ServerClient, SessionClient, type SessionConfig } from 'capbroker/client';
import { type ToolRecord, withCommands } from '#contract';
import { isRecord, type PermissionMode } from '#protocol';
import type { SessionContext } from './context.js';

const MODES: Record<PermissionMode, string> = {
  default: "Follow the host's rules",
  ask: 'Ask before every tool',
  allow: 'Never ask',
  read_only: 'Read-only tools only',
};

function configOptionsOf({ model, models, permissionMode }: SessionConfig): SessionConfigOption[] {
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

function commandsOf(tools: readonly ToolRecord[]): AvailableCommand[] {
  const commands = withCommands(tools).map(({ command, tool }) => {
    const {
      provider,
      description = '',
      inputSchema: { properties },
    } = tool;
    const names = isRecord(properties) ? Object.keys(properties) : [];
    return {
      name: command,
      description: description.split('\n')[0] || `A tool of ${provider}`,
      input:
        names.length > 0
          ? { hint: `{ ${names.map((one) => `${JSON.stringify(one)}: …`).join(', ')} }` }
          : undefined,
    };
  });
  return [{ name: 'tools', description: 'List the tools' }, ...commands];
}

/** Keeps the editor's options and commands up to date. It is told only what differs from what it has. */
export class Offers {
  #config: SessionConfig | undefined;
  #commands = '';

  constructor(private readonly context: SessionContext) {}

  /** The options as of the newest revision seen, which need not be this one. */
  adopt(config: SessionConfig): SessionConfigOption[] {
    if (!this.#config || config.revision >= this.#config.revision) this.#config = config;
    return configOptionsOf(this.#config);
  }

  announce(config: SessionConfig): void {
    if (config.revision > (this.#config?.revision ?? -1))
      void this.context.send({ sessionUpdate: 'config_option_update', configOptions: this.adopt(config) });
  }

  async offerCommands(signal: AbortSignal): Promise<void> {
    const { server, client, send } = this.context;
    const availableCommands = commandsOf(
      await new ServerClient(server).tools({ sessionId: client.id, signal }),
    );
    const [told, now] = [this.#commands, JSON.stringify(availableCommands)];
    this.#commands = now;
    if (now !== told) await send({ sessionUpdate: 'available_commands_update', availableCommands });
  }

  /** Announces each change of config after that event, on a stream of its own, until `signal` aborts. */
  async watch(lastEventId: number, signal: AbortSignal): Promise<void> {
    const { server, client } = this.context;
    const own = SessionClient.of({ ...server, id: client.id });
    for await (const event of own.events({ lastEventId, reconnectMs: Infinity, signal })) {
      if (event.type === 'config_changed') this.announce(event.config);
      if (event.type === 'sequence_gap') this.announce(event.snapshot.config);
    }
  }
}
