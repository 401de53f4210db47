import { isRecord, type ProviderFrame } from '#protocol';

export const UNASKED_META = 'meta came, and the welcome did not list that feature';

export const hasMeta = (part: unknown): boolean => isRecord(part) && part.meta !== undefined;

/** The parts of a frame that may have `meta`. */
export function metaHoldersIn(frame: ProviderFrame): readonly unknown[] {
  if (frame.kind === 'client.capability.interaction_request') return frame.request.fields ?? [];
  return 'result' in frame ? [frame.result] : [frame];
}
