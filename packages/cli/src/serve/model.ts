import type { ServeOptions } from 'capbroker/session';
import type { ModelEndpoint } from '../config/types.js';

function explainMissingPeer(cause: unknown): never {
  if (!(cause instanceof Error && 'code' in cause && cause.code === 'ERR_MODULE_NOT_FOUND')) throw cause;
  const remedy = 'npm install ai@6 @ai-sdk/openai-compatible@2';
  throw new Error(`The config names a model, which needs two more packages beside capbroker: ${remedy}`, {
    cause,
  });
}

/** The options that make a session server's turns go to this endpoint. */
export async function modelOptions(
  endpoint: ModelEndpoint,
): Promise<Pick<ServeOptions, 'runTurn' | 'models'>> {
  const { baseURL, apiKey, headers, models, system, maxSteps } = endpoint;
  const [{ createOpenAICompatible }, { modelTurns }] = await Promise.all([
    import('@ai-sdk/openai-compatible'),
    import('capbroker/session/ai'),
  ]).catch(explainMissingPeer);
  const provider = createOpenAICompatible({ name: 'endpoint', baseURL, apiKey, headers });
  return { models, runTurn: modelTurns({ model: (name = models[0]) => provider(name), system, maxSteps }) };
}
