/** How long a child has to leave by itself once its input is closed. */
export const DEFAULT_STOP_MS = 500;
/** A day. There must be a limit, or a child could outlive its host for good. */
export const LONGEST_STOP_MS = 86_400_000;
/** How long a process has between SIGTERM and SIGKILL. */
export const TERMINATE_MS = 1_000;
/** The environment variable that tells a child its `stopMs`, where one was given. */
export const STOP_MS_VARIABLE = 'CAPBROKER_STOP_MS';

export const isStopMs = (ms: unknown): boolean => typeof ms === 'number' && ms >= 0 && ms <= LONGEST_STOP_MS;
