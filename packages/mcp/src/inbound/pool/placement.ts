// Which connection a session's call goes on. Pure.
import { type ConnectMcpOptions, isRemote } from '../options.js';

/** How the connections to a server are shared out. */
export interface Sharing {
  /** `own`: each session keeps one. `turns`: any serves anyone, one session at a time. `all`: one serves all at once. */
  readonly mode: 'own' | 'turns' | 'all';
  readonly most: number;
}

/** As much of a lane as decides who may use it. */
export interface Place {
  /** The session that it was last given to. Undefined while it is fresh. */
  readonly user: { readonly sessionId: string | undefined } | undefined;
  /** The folder that its server has been told of. */
  readonly cwd: string | undefined;
  readonly isBusy: boolean;
  /** Grows with each use of any lane. */
  readonly lastUsed: number;
  /** Whether a form that came now could only be this session's. */
  isClearFor(sessionId: string | undefined): boolean;
}

/** A 2026 server keeps nothing for a connection, and says which call each form belongs to. */
export function sharingOf(options: ConnectMcpOptions, isModern: boolean): Sharing {
  if (isModern) return { mode: 'all', most: 1 };
  const { stateless, maxConnections: most = isRemote(options) ? 256 : 8 } = options;
  return { mode: stateless || most === 1 ? 'turns' : 'own', most };
}

export const isUsedBy = ({ user }: Place, sessionId: string | undefined): boolean =>
  user !== undefined && user.sessionId === sessionId;

/** A lane keeps its folder for life. One that is fresh and has none can take any, if its server will hear of it. */
export const servesFolder = (lane: Place, cwd: string | undefined, hasFixedRoots: boolean): boolean =>
  lane.cwd === cwd || (lane.cwd === undefined && !lane.user && !hasFixedRoots);

/** Undefined if the session must wait. `mayGrow` says that another lane is on its way, or could be. */
export function laneFor<Lane extends Place>(
  sessionId: string | undefined,
  lanes: readonly Lane[],
  { mode }: Sharing,
  mayGrow: boolean,
): Lane | undefined {
  if (mode === 'all') return lanes[0];
  const used = lanes.filter((lane) => isUsedBy(lane, sessionId));
  if (mode === 'own') return used[0] ?? lanes.find(({ user }) => !user);
  const idle = [...used, ...lanes].filter(({ isBusy }) => !isBusy);
  return (
    used.find(({ isBusy }) => isBusy) ??
    idle.find((lane) => lane.isClearFor(sessionId)) ??
    (mayGrow ? undefined : idle[0])
  );
}

export function longestIdle<Lane extends Place>(lanes: readonly Lane[]): Lane | undefined {
  let found: Lane | undefined;
  for (const lane of lanes) if (!lane.isBusy && lane.lastUsed < (found?.lastUsed ?? Infinity)) found = lane;
  return found;
}
