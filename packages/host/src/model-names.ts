import { createHash } from 'node:crypto';
import type { ToolInfo } from './types.js';

const LONGEST = 64;
const HASH_LENGTH = 12;
/** No double or trailing underscore, so that the first `__` of a joined name is where the provider ends. */
const PLAIN_PROVIDER = /^[A-Za-z][A-Za-z0-9-]*(_[A-Za-z0-9-]+)*$/;

/**
 * A name that every model API accepts: `provider__tool`, or a cleaned and hashed form where that will not
 * do. It depends on no other tool, so it stays the same as providers come and go.
 */
export function modelSafeName({ provider, name }: Pick<ToolInfo, 'provider' | 'name'>): string {
  const joined = `${provider}__${name}`;
  if (joined.length <= LONGEST && PLAIN_PROVIDER.test(provider) && /^[\w-]+$/.test(name)) return joined;
  const hash = createHash('sha256').update(`${provider}/${name}`).digest('hex').slice(0, HASH_LENGTH);
  const lead = /^[A-Za-z]/.test(provider) ? '' : 't_';
  const words = `${lead}${provider.slice(0, 20)}_${name}`.slice(0, LONGEST - HASH_LENGTH - 1);
  // Single underscores only, which keeps these apart from every joined name.
  return `${words}_${hash}`.replace(/[^A-Za-z0-9-]+/g, '_');
}
