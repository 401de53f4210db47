import type { ServeOptions } from 'capbroker/session';
import { messageOf } from '#protocol';
import type { ModelEndpoint } from '../config/types.js';

const REMEDY =
  'npm install ai@7 @ai-sdk/openai-compatible@3, or on Node 20: npm install ai@6 @ai-sdk/openai-compatible@2';

function explainMissingPeer(cause: unknown): never {
  if (!(cause instanceof Error && 'code' in cause && cause.code === 'ERR_MODULE_NOT_FOUND')) throw cause;
  throw new Error(`The config names a model, which needs two more packages beside capbroker: ${REMEDY}`, {
    cause,
  });
}

/** The options that make a session server's turns go to this endpoint. */
export async function modelOptions(
  endpoint: ModelEndpoint,
): Promise<Pick<ServeOptions, 'runTurn' | 'models'>> {
  const { baseURL, apiKey, headers, models, ...settings } = endpoint;
  const [{ createOpenAICompatible, VERSION = '0.x' }, { modelTurns }] = await Promise.all([
    import('@ai-sdk/openai-compatible'),
    import('capbroker/session/ai'),
  ]).catch(explainMissingPeer);
  const provider = createOpenAICompatible({ name: 'endpoint', baseURL, apiKey, headers });
  const model = (name = models[0]) => provider(name);
  try {
    // Given a model itself, it checks at once what would otherwise fail each turn.
    modelTurns({ model: model() });
  } catch (cause) {
    const found = `The config's model cannot run on @ai-sdk/openai-compatible ${VERSION} and this ai package.`;
    throw new Error(`${found} ${messageOf(cause)} For a pair that works: ${REMEDY}`, { cause });
  }
  return { models, runTurn: modelTurns({ ...settings, model }) };
}
