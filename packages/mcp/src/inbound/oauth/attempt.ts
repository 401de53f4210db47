import {
  auth,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  type StoredOAuthClientInformation,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { clip } from '#protocol';
import type { Callback } from './callback.js';
import { scopesIn } from './challenge.js';
import { type Grant, partOfGrant } from './grant.js';
import { checkAddress, withIssuerFetch } from './issuer-fetch.js';
import { loginCommand, type Server, settingsOf } from './server.js';

/** What one sign-in asks for, and with what. */
export interface Terms {
  readonly resourceMetadataUrl?: URL;
  readonly scopes: readonly string[];
  /** A client that was registered for the same redirect and scopes. */
  readonly client?: StoredOAuthClientInformation;
  /** Who gave the last grant. */
  readonly issuer?: string;
}

/** The two legs of the SDK's `auth()`, and what it must remember between them. None of that is stored. */
export class Attempt {
  client: StoredOAuthClientInformation | undefined;
  #discovery: OAuthDiscoveryState | undefined;
  #resource: string | undefined;
  #verifier = '';
  #page: URL | undefined;
  #tokens: OAuthTokens | undefined;

  constructor(
    private readonly server: Server,
    private readonly terms: Terms,
    private readonly callback: Pick<Callback, 'url' | 'state'>,
    private readonly bounds: Pick<OwnerContext, 'clock' | 'signal'>,
  ) {
    const { clientId, clientSecret } = settingsOf(server);
    this.client = clientId ? { client_id: clientId, client_secret: clientSecret } : terms.client;
  }

  /** Discovers and registers. Resolves with the page for the person. */
  async begin(): Promise<string> {
    await this.#run({});
    if (!this.#page) throw new Error('the authorization server has no page to sign in at');
    checkAddress(this.#page, new URL(this.server.url));
    return this.#page.href;
  }

  /** Trades the redirect's code for tokens. */
  async finish(params: URLSearchParams): Promise<Omit<Grant, 'url'>> {
    const metadata = this.#discovery?.authorizationServerMetadata;
    const [code, iss] = [params.get('code'), params.get('iss') ?? undefined];
    if (!code) {
      validateAuthorizationResponseIssuer({
        iss,
        expectedIssuer: metadata?.issuer,
        issParameterSupported: false,
      });
      const said = [params.get('error') ?? 'no code', params.get('error_description')].filter(Boolean);
      throw new Error(clip(`the authorization server answered: ${said.join(': ')}`));
    }
    await this.#run({ authorizationCode: code, iss });
    if (!this.#tokens || !this.client || !this.#discovery) throw new Error('no token was given');
    const { client_id, client_secret } = this.client;
    const method =
      'token_endpoint_auth_method' in this.client ? this.client.token_endpoint_auth_method : undefined;
    return {
      issuer: this.#discovery.authorizationServerUrl,
      resource: this.#resource,
      client: {
        client_id,
        // One that the app gives stays with the app.
        client_secret: settingsOf(this.server).clientId ? undefined : client_secret,
        token_endpoint_auth_method: method,
      },
      scopes: scopesIn(computeScopeUnion(this.#page?.searchParams.get('scope') ?? '', this.#tokens.scope)),
      ...partOfGrant(this.#tokens, this.bounds.clock.now()),
    };
  }

  #run(leg: { authorizationCode?: string; iss?: string }) {
    const { resourceMetadataUrl, scopes } = this.terms;
    const options = { serverUrl: this.server.url, resourceMetadataUrl, scope: scopes.join(' '), ...leg };
    return withIssuerFetch(this.server, this.bounds, (fetchFn) =>
      auth(this.#provider(), { ...options, fetchFn }),
    );
  }

  #checkIssuer({
    authorizationServerUrl: issuer,
    authorizationServerMetadata: metadata,
  }: OAuthDiscoveryState) {
    const { clientId, clientSecret, clientMetadataUrl } = settingsOf(this.server);
    const { issuer: earlier = issuer } = this.terms;
    if (clientSecret && new URL(earlier).href !== new URL(issuer).href)
      throw new Error(
        `it now names ${issuer} for sign-in, and oauth.clientSecret was for ${earlier}. If that is right, first run: ${loginCommand(this.server)} --logout`,
      );
    const takesDocument = clientMetadataUrl && metadata?.client_id_metadata_document_supported;
    if (metadata && !metadata.registration_endpoint && !clientId && !takesDocument)
      throw new Error(
        `${issuer} lets no client register itself. Register one there, and give its oauth.clientId and oauth.callbackPort`,
      );
  }

  #provider(): OAuthClientProvider {
    const { url, state } = this.callback;
    return {
      redirectUrl: url,
      clientMetadataUrl: settingsOf(this.server).clientMetadataUrl,
      clientMetadata: {
        client_name: 'capbroker',
        redirect_uris: [url],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      // By default it writes to the console.
      sdkLogger: { warn: () => {} },
      state: () => state,
      tokens: () => undefined,
      clientInformation: () => this.client,
      codeVerifier: () => this.#verifier,
      discoveryState: () => this.#discovery,
      saveDiscoveryState: (discovery) => {
        this.#checkIssuer(discovery);
        this.#discovery = discovery;
      },
      saveResourceUrl: (resource) => {
        this.#resource = resource;
      },
      saveClientInformation: (client) => {
        this.client = client;
      },
      saveCodeVerifier: (verifier) => {
        this.#verifier = verifier;
      },
      redirectToAuthorization: (page) => {
        this.#page = page;
      },
      saveTokens: (tokens) => {
        this.#tokens = tokens;
      },
    };
  }
}
