import { discoverOAuthServerInfo } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { messageOf } from '#protocol';
import type { Challenge } from './challenge.js';
import { type Grant, hasExpired } from './grant.js';
import { withIssuerFetch } from './issuer-fetch.js';
import { refresh } from './refresh.js';
import { loginCommand, type Server } from './server.js';
import { Vault } from './vault.js';

/** How many access tokens are remembered, to be struck from replies. */
const REMEMBERED = 4;

/** Why a person is needed: the server's challenge, and the token that it would not take. */
export type Need = Challenge & { readonly refused?: string };

/** What this process knows of one server's sign-in. All its connections share it. */
export class Account {
  /** The latest reason to sign in. */
  need: Need | undefined;
  /** The latest access tokens. */
  secrets: readonly string[] = [];
  readonly #vault: Vault;
  #grant: Grant | undefined;
  /** The token that the store still has, after it failed to take the next one. */
  #outdated: string | undefined;
  #loading: Promise<unknown> | undefined;
  #renewing: Promise<void> | undefined;
  #discovering: Promise<boolean> | undefined;

  constructor(
    readonly server: Server,
    readonly context: OwnerContext,
  ) {
    this.#vault = new Vault(server);
  }

  /** The grant to send now. A store that fails is told of only once the server wants a token. */
  async current(): Promise<Grant | undefined> {
    this.#loading ??= this.reload().catch(() => {});
    await this.#loading;
    const grant = this.#grant;
    return grant?.refreshToken && this.#hasExpired(grant) ? this.renew(grant.accessToken) : grant;
  }

  /** Takes up whatever another process has stored. */
  async reload(): Promise<Grant | undefined> {
    const before = this.#grant;
    const stored = await this.#vault.read();
    const isOvertaken = this.#grant !== before || (this.#outdated && stored?.accessToken === this.#outdated);
    if (!isOvertaken) this.#hold(stored);
    return this.#grant;
  }

  /** Gets a token other than `refused` if that can be done without a person. Resolves with the grant then held. */
  async renew(refused: string | undefined): Promise<Grant | undefined> {
    if (this.#grant?.accessToken !== refused) return this.#grant;
    this.#renewing ??= this.#replace(refused).finally(() => {
      this.#renewing = undefined;
    });
    await this.#renewing;
    return this.#grant;
  }

  /** Keeps what a sign-in has given. */
  keep(grant: Omit<Grant, 'url'>): Promise<void> {
    return this.#vault.exclusively(async () => {
      const whole = { ...grant, url: this.#vault.key };
      await this.#vault.write(whole);
      this.#hold(whole);
    });
  }

  /** Whether there is any sign of OAuth. Many a 401 only wants an API key. */
  async isOffered({ resourceMetadataUrl }: Pick<Challenge, 'resourceMetadataUrl'>): Promise<boolean> {
    if (resourceMetadataUrl || this.#grant) return true;
    this.#discovering ??= withIssuerFetch(this.server, this.context, async (fetchFn) => {
      // Nothing found here is used. A wrong issuer is refused at sign-in, where the person can be told of it.
      const found = await discoverOAuthServerInfo(this.server.url, {
        fetchFn,
        skipIssuerMetadataValidation: true,
      });
      return Boolean(found.resourceMetadata ?? found.authorizationServerMetadata);
    }).catch(() => false);
    const isOffered = await this.#discovering;
    if (!isOffered) this.#discovering = undefined;
    return isOffered;
  }

  async #replace(refused: string | undefined): Promise<void> {
    const isSpent = (grant: Grant) => grant.accessToken === refused || this.#hasExpired(grant);
    const seen = await this.reload();
    if (!seen?.refreshToken || !isSpent(seen)) return;
    // A refresh token may be good for one use, and a second use may end the whole grant.
    await this.#vault.exclusively(async () => {
      const grant = await this.reload();
      if (!grant?.refreshToken || !isSpent(grant)) return;
      const fresh = await refresh(grant, grant.refreshToken, this.server, this.context).catch((error) => {
        const remedy = `If that lasts, run: ${loginCommand(this.server)}`;
        throw new Error(`its token could not be refreshed: ${messageOf(error)}. ${remedy}`);
      });
      const next = fresh ?? { ...grant, refreshToken: undefined };
      try {
        await this.#vault.write(next);
        this.#outdated = undefined;
      } catch (error) {
        this.#outdated ??= grant.accessToken;
        this.context.log('warn', `its new tokens will not outlast this process: ${messageOf(error)}`);
      }
      this.#hold(next);
    });
  }

  #hold(grant: Grant | undefined): void {
    this.#grant = grant;
    if (grant && !this.secrets.includes(grant.accessToken))
      this.secrets = [grant.accessToken, ...this.secrets].slice(0, REMEMBERED);
  }

  #hasExpired(grant: Grant): boolean {
    return hasExpired(grant, this.context.clock.now());
  }
}
