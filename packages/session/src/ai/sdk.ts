// The `ai` package is the app's own, and may be of any version. No name is imported from it, since one that it
// lacked would fail the import, or the app's build, before anything could say why.
import * as ai from 'ai';

/** It does not export its version, and a bundle has no package.json. So each major is known by a name that it added. */
const ADDED_IN = [
  [7, 'isStepCount'],
  [6, 'ToolLoopAgent'],
  [5, 'dynamicTool'],
] as const;
const USED = ['dynamicTool', 'jsonSchema', 'streamText'];
const NEEDED = 'capbroker/session/ai needs version 6 or 7 of the ai package';

const names = new Set(Object.keys(ai));

/** 4 stands for every earlier one too, and 7 for every later one. */
export const majorOfSdk = (): number => ADDED_IN.find(([, name]) => names.has(name))?.[0] ?? 4;

/** Throws if it is a version that cannot be used. */
export function installedSdk(): typeof ai {
  const major = majorOfSdk();
  if (major < 6)
    throw new Error(`${NEEDED}, and found version ${major === 5 ? 5 : '4 or earlier'}. Upgrade it.`);
  const missing = USED.filter((name) => !names.has(name));
  if (missing.length > 0)
    throw new Error(`${NEEDED}, and found a later one, with no ${missing.join(' or ')}. Upgrade capbroker.`);
  return ai;
}

/** Throws if the model's provider package is too old or too new for this `ai`. */
export function checkModel(model: ai.LanguageModel): ai.LanguageModel {
  if (typeof model === 'string') return model;
  const [major, version] = [majorOfSdk(), Number(model.specificationVersion?.slice(1))];
  const [isOld, isNew] = [version < 2, major === 6 && version > 3];
  if (!isOld && !isNew) return model;
  const needed = major === 6 ? 'v2 or v3' : 'v2 to v4';
  const remedy = isOld ? "Upgrade the model's provider package" : 'Upgrade ai';
  throw new Error(
    `The model ${model.modelId} has specification v${version}, and ai ${major} needs ${needed}. ${remedy}.`,
  );
}
