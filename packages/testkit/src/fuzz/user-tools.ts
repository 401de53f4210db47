import type { Tool, ToolContext } from 'capbroker/provider';
import { CapabilityError } from '#protocol';
import { OwnRun } from './own-run.js';
import type { Own } from './own-setting.js';
import type { ToolRun } from './tool-run.js';
import { begin } from './truth.js';
import type { WatchedCall } from './watched-call.js';
import type { World } from './world.js';

/** A run of the user's own tool, as one call of the simulation sees it. */
class UserRun extends OwnRun implements ToolRun {
  constructor(
    private readonly world: World,
    own: Own,
    private readonly call: WatchedCall,
    ...[tool, args, ctx]: [Tool, unknown, ToolContext]
  ) {
    super(`call ${call.step.call}`, tool, args, ctx, own.work, (...bug) => world.flag('tool-bug', ...bug));
  }

  act(): boolean {
    return false;
  }

  returned(): boolean {
    return this.finished && !this.threw;
  }

  audit(): void {
    const { outcome } = this.call;
    // It returned, and the SDK could not accept what it returned.
    if (outcome instanceof CapabilityError && outcome.code === 'provider_failed' && !this.threw)
      this.world.flag('tool-bug', `${this.name} gave a result that was refused: ${outcome.message}`);
  }
}

export function watchedTools(world: World, own: Own): Tool[] {
  return own.tools.map((tool) => ({
    ...tool,
    run: (args, ctx) =>
      begin(world, ctx, tool.description, (call) => new UserRun(world, own, call, tool, args, ctx)),
  }));
}
