import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type Memory, memorySchema } from './memory.js';

interface ProviderSettings {
  readonly url: string;
  readonly token: string;
  readonly instance: string;
  readonly ledger: string;
}

/** The bundled provider, running as a child. It exits when this process does. */
export class ProviderProcess {
  /** Resolves once its `connectProvider` has. */
  readonly connected: Promise<unknown>;
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;

  constructor(settings: ProviderSettings) {
    this.#child = fork(new URL('provider.mjs', import.meta.url), {
      env: { ...process.env, SOAK_PROVIDER: JSON.stringify(settings) },
    });
    this.connected = once(this.#child, 'message');
    this.#exited = once(this.#child, 'exit');
    this.#child.on('exit', (code) => {
      if (!this.#child.killed) throw new Error(`The provider exited by itself, with code ${code}.`);
    });
  }

  async memory(): Promise<Memory> {
    this.#child.send('memory');
    const [reply] = await once(this.#child, 'message');
    return memorySchema.parse(reply);
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#exited;
  }
}
