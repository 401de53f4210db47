// The instructions of all servers, as one text. Pure.
import { modelSafeName } from 'capbroker/host';
import type { Offeror } from '../../offerings/offerings.js';

type Speaker = Pick<Offeror, 'name' | 'instructions'>;

function sectionOf({ name, instructions }: Speaker): string {
  const prefix = `${name}__`;
  const isPrefixed = modelSafeName({ provider: name, name: 'x' }).startsWith(prefix);
  return `# ${name}\n\n${isPrefixed ? `The names of this server's tools and prompts begin with ${prefix} here.\n\n` : ''}${instructions}`;
}

/** With other servers beside it, a model must be told whose they are. */
export function instructionsOf(servers: readonly Speaker[]): string | undefined {
  if (servers.length === 1) return servers[0]?.instructions;
  return (
    servers
      .filter(({ instructions }) => instructions)
      .map(sectionOf)
      .join('\n\n') || undefined
  );
}
