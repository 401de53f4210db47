import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

export const skip =
  !process.env.CI && spawnSync('script', ['--version']).status !== 0 && "It needs util-linux's script.";
export const [ENTER, DOWN, CTRL_C, CTRL_U] = ['\r', '\x1b[B', '\x03', '\x15'];

/** Runs a shell command in a real pseudo-terminal. `at` waits for new text on the screen, and then types. */
export function terminal(t, command, env = {}) {
  const child = spawn('script', ['-qefc', `${command}; stty -a`, '/dev/null'], {
    env: { ...process.env, SHELL: '/bin/sh', ...env },
  });
  t.after(() => child.kill());
  let [screen, read] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  const at = async (pattern, keys = '') => {
    while (!pattern.test(screen.slice(read)))
      await once(child.stdout, 'data', { signal: AbortSignal.timeout(45_000) }).catch(() =>
        assert.fail(`${pattern} is not in:\n${screen}`),
      );
    const match = pattern.exec(screen.slice(read));
    read += match.index + match[0].length;
    child.stdin.write(keys);
    return match[1];
  };
  return { at, screen: () => screen };
}

export function showing(t, ...requests) {
  const shown = terminal(t, `"${process.execPath}" test/ui/terminal-app.mjs`, {
    REQUESTS: JSON.stringify(requests),
  });
  return { ...shown, answers: async () => JSON.parse(await shown.at(/ANSWERS (.*)\.\r/)) };
}
