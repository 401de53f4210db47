import type { TokenStore } from '../remote.js';
import { type Grant, grantSchema } from './grant.js';
import { loginCommand, type Server, settingsOf } from './server.js';
import { tokenFile } from './token-file.js';

/** The last in line at each key of a store that has no lock of its own. */
const lines = new WeakMap<TokenStore, Map<string, Promise<unknown>>>();

/** One server's place in a store. */
export class Vault {
  readonly key: string;
  readonly #store: TokenStore;

  constructor(private readonly server: Server) {
    const { store, tokenFile: path } = settingsOf(server);
    this.#store = store ?? tokenFile(path);
    this.key = Object.assign(new URL(server.url), { hash: '' }).href;
  }

  /** A grant for another server, or for another client than the one now named, is as good as none. */
  async read(): Promise<Grant | undefined> {
    const text = await this.#store.get(this.key);
    if (!text) return undefined;
    const grant = this.#parse(text);
    const { clientId = grant.client.client_id } = settingsOf(this.server);
    return grant.url === this.key && grant.client.client_id === clientId ? grant : undefined;
  }

  async write(grant: Grant): Promise<void> {
    await this.#store.set(this.key, JSON.stringify(grant));
  }

  /** Resolves with whether there was anything. */
  async clear(): Promise<boolean> {
    if (!(await this.#store.get(this.key))) return false;
    await this.exclusively(async () => this.#store.delete(this.key));
    return true;
  }

  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#store.lock) return this.#store.lock(this.key, work);
    const line = lines.get(this.#store) ?? new Map<string, Promise<unknown>>();
    const turn = (line.get(this.key) ?? Promise.resolve()).then(work, work);
    lines.set(this.#store, line.set(this.key, turn));
    return turn;
  }

  #parse(text: string): Grant {
    try {
      return grantSchema.parse(JSON.parse(text));
    } catch {
      throw new Error(
        `its stored tokens are damaged. To drop them, run: ${loginCommand(this.server)} --logout`,
      );
    }
  }
}
