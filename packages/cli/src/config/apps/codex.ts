import { join } from 'node:path';
import * as z from 'zod';
import { hasAny } from '../document.js';
import { literal } from '../variables.js';
import type { App } from './app.js';

const ON_UNIX = 'HOME LOGNAME PATH SHELL USER __CF_USER_TEXT_ENCODING LANG LC_ALL TERM TMPDIR TZ';
const ON_WINDOWS =
  'USERNAME USERDOMAIN USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMFILES PROGRAMDATA';

export const codex: App = {
  owns: (path, root) => path.endsWith('.toml') || hasAny(root, 'mcp_servers'),
  syntax: literal,
  neighbours: (_file, { env, home, workspace }) => [
    join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    join(workspace, '.codex', 'config.toml'),
  ],
  // Its sandbox and permissions are for the commands that the model runs.
  passedOver: ['model', 'permissions', 'approval_policy'],
  inherited: (_settings, { platform }) => (platform === 'win32' ? ON_WINDOWS : ON_UNIX).split(' '),
  defaults: (settings) => ({
    mcp_oauth_callback_port: settings.at('mcp_oauth_callback_port', z.number()).at(-1)?.value.toString(),
  }),
};
