import type { CallSummary } from 'capbroker/client';

/** Whose time a phase takes. */
export type Party = 'provider' | 'person' | 'host';

export interface Span {
  readonly phase: string;
  readonly party: Party;
  readonly timerRuns: boolean;
  readonly ms: number;
}

const PARTIES: Record<string, Party> = {
  awaiting_interaction: 'person',
  awaiting_permission: 'person',
  admitting: 'host',
  withdrawing: 'host',
};

export function spansOf({ phases, endedAt }: CallSummary, now: number): Span[] {
  return phases.map(({ phase, timer, at }, index) => ({
    phase,
    party: PARTIES[phase] ?? 'provider',
    timerRuns: timer === 'running',
    ms: Math.max(0, (phases[index + 1]?.at ?? endedAt ?? now) - at),
  }));
}

export const timeOf = (spans: readonly Span[], whose: Party) =>
  spans.reduce((sum, { party, ms }) => sum + (party === whose ? ms : 0), 0);

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1_000)} s`;
}
