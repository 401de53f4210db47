import type { CallSummary } from 'capbroker/client';

/** Whose time a phase takes. Time around a restart is nobody's. */
export type Party = 'provider' | 'person' | 'host' | 'restart';

export interface Span {
  readonly label: string;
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

const RESTART_LABELS: Record<string, string> = {
  parked: 'parked while the host was stopped',
  restored: 'restored, and waiting for its provider',
};

export function spansOf({ phases, endedAt, error }: CallSummary, now: number): Span[] {
  return phases.map(({ phase, timer, at }, index) => {
    const next = phases[index + 1];
    const ms = Math.max(0, (next?.at ?? endedAt ?? now) - at);
    // A host that is killed cannot note when, so its last phase cannot be told apart from its downtime.
    const isCut = next ? next.phase === 'restored' : error?.reason === 'host_restarted';
    const label = RESTART_LABELS[phase] ?? (isCut ? `${phase}, then the host was down` : undefined);
    return label
      ? { label, party: 'restart', timerRuns: false, ms }
      : { label: phase, party: PARTIES[phase] ?? 'provider', timerRuns: timer === 'running', ms };
  });
}

export const timeOf = (spans: readonly Span[], whose: Party) =>
  spans.reduce((sum, { party, ms }) => sum + (party === whose ? ms : 0), 0);

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1_000)} s`;
}
