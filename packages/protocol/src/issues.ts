import { clip } from './errors.js';

/** What zod and every Standard Schema report about one fault in a value. */
export interface Issue {
  readonly message: string;
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined;
}

const SHOWN = 5;
/** Our own checks stop looking once they have found this many. */
export const MOST_ISSUES = 100;

export function formatPath(path: NonNullable<Issue['path']>): string {
  const steps = path.map((step) => (typeof step === 'object' ? step.key : step));
  return steps
    .map((key, at) => (typeof key === 'number' ? `[${key}]` : `${at > 0 ? '.' : ''}${String(key)}`))
    .join('');
}

/** One line that says where each fault is. */
export function describeIssues(issues: readonly Issue[]): string {
  const shown = issues
    .slice(0, SHOWN)
    .map(({ path, message }) => (path?.length ? `${formatPath(path)}: ${message}` : message));
  if (issues.length > SHOWN) shown.push(`and ${issues.length - SHOWN} more`);
  return clip(shown.join('; '));
}
