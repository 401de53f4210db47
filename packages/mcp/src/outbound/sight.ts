import type { ToolInfo } from 'capbroker/host';
import type { Viewer } from './options.js';
import type { Setting } from './serving.js';

/** The tools that a client is told of. */
export function toolsInSight({ options }: Setting, viewer: Viewer, sessionId: string): ToolInfo[] {
  return options.host.tools({ sessionId }).filter((tool) => options.sight?.sees(tool, viewer) ?? true);
}
