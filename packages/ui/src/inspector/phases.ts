import type { CallSummary } from 'capbroker/client';
import { DISCONNECTED, INTERRUPTED, UNRECORDED } from '#contract';

/** Whose time a phase takes. Time that a restart or a lost link took, or that was not recorded, is nobody's. */
export type Party = 'provider' | 'person' | 'host' | 'restart';

export interface Span {
  readonly label: string;
  readonly party: Party;
  readonly timerRuns: boolean;
  /** Undefined if nothing saw it end. */
  readonly ms: number | undefined;
  /** Set if any of its time may have been the provider's. */
  readonly isBlind: boolean;
}

const PARTIES: Record<string, Party> = {
  awaiting_interaction: 'person',
  awaiting_permission: 'person',
  judging: 'host',
  admitting: 'host',
  withdrawing: 'host',
};

const NOBODYS: Record<string, string> = {
  parked: 'parked while the host was stopped',
  restored: 'restored, and waiting for its provider',
  [INTERRUPTED]: 'not recorded, and then the host was down',
  [DISCONNECTED]: "its provider's link was down",
  [UNRECORDED]: 'more phases than are recorded',
};

export function spansOf({ phases, endedAt, error }: CallSummary, now: number): Span[] {
  return phases.map(({ phase, timer, at }, index) => {
    const next = phases[index + 1];
    const label = NOBODYS[phase];
    // An earlier release left a killed host's call in the phase that it had last stored.
    const isCut = next
      ? next.phase === INTERRUPTED
      : phase === 'admitting' && error?.reason === 'host_restarted';
    return {
      label: label ?? phase,
      party: label ? 'restart' : (PARTIES[phase] ?? 'provider'),
      timerRuns: timer === 'running',
      ms: isCut ? undefined : Math.max(0, (next?.at ?? endedAt ?? now) - at),
      isBlind: isCut || phase === INTERRUPTED || phase === UNRECORDED,
    };
  });
}

/** Undefined if some of it is unknown. */
export function timeOf(spans: readonly Span[], whose: Party): number | undefined {
  if (whose === 'provider' && spans.some(({ isBlind }) => isBlind)) return undefined;
  const own = spans.filter(({ party }) => party === whose);
  if (whose === 'person' && own.some(({ ms }) => ms === undefined)) return undefined;
  return own.reduce((sum, { ms = 0 }) => sum + ms, 0);
}

export function duration(ms: number | undefined): string {
  if (ms === undefined) return 'unknown';
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor((ms % 60_000) / 1_000)} s`;
}
