import type { ConfigRequest, SessionConfig } from '#contract';
import { type Caller, messageOf, waitAtMost } from '#protocol';
import { loosens, mayUse, requireAdmin } from './access.js';
import type { Context } from './context.js';
import { notFound, Refusal } from './refusal.js';

const CHECK_MS = 10_000;

async function flawOfModel(
  model: string,
  sessionId: string,
  { options, clock }: Context,
): Promise<string | undefined> {
  const { models } = options;
  if (models && !models.includes(model)) return `it is not on offer; the models are ${models.join(', ')}`;
  if (!options.checkModel) return undefined;
  const giveUp = new AbortController();
  const check = (async () => options.checkModel?.(model, { sessionId, signal: giveUp.signal }))();
  if (await waitAtMost(clock, check, CHECK_MS, 'request')) return check.then(() => undefined, messageOf);
  giveUp.abort();
  return `it could not be checked within ${CHECK_MS} ms`;
}

/** Applies all of a change or none of it. A model that is refused is also told to every reader. */
export async function configure(
  sessionId: string,
  change: ConfigRequest,
  person: Caller,
  context: Context,
): Promise<SessionConfig> {
  const { writer, sessions, log } = context.store;
  // Called inside the write, since the mode, and even whose session has this id, can change while a model is checked.
  const permitted = () => {
    const session = sessions.get(sessionId);
    if (!session || !mayUse(person, session)) return notFound('session', sessionId);
    const from = session.config.permissionMode;
    const { permissionMode: to = from } = change;
    if (loosens(from, to))
      requireAdmin(person, `loosen permissionMode, as a change from ${from} to ${to} would`);
    return session;
  };
  const flaw = change.model === undefined ? undefined : await flawOfModel(change.model, sessionId, context);
  if (change.model !== undefined && flaw) {
    const { model } = change;
    const message = `The model ${JSON.stringify(model)} cannot be used: ${flaw}.`;
    await writer.request(() => log.append(permitted().id, { type: 'model_switch_failed', model, message }));
    throw new Refusal('model_switch_failed', message);
  }
  return writer.request(() => {
    const session = permitted();
    const old = { ...session.config, models: context.options.models ?? [] };
    const { model = old.model, permissionMode = old.permissionMode } = change;
    if (model === old.model && permissionMode === old.permissionMode) return old;
    const config = { ...old, model, permissionMode, revision: old.revision + 1 };
    sessions.configure({ ...session, config });
    return config;
  });
}
