// Finds the revision and the transport that a server at a URL speaks.
import {
  type Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  type Transport,
  UnsupportedProtocolVersionError,
  type VersionNegotiationMode,
} from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { waitAtMost } from '#protocol';
import type { Prepare } from './connection.js';
import { rpcErrorOf } from './explain.js';
import { shakeHands } from './handshake.js';
import { HttpTransport } from './http-transport.js';
import type { PatientFetch } from './patient-fetch.js';
import type { Remote } from './remote.js';
import { screenedFetch } from './screened-fetch.js';
import { unlessAborted } from './unless-aborted.js';

/** Some 2025 servers never answer a request that comes before `initialize`. */
const PROBE_MS = 2_000;
/** For the old transport, at a server that has already answered as one on the new transport would. */
const UNLIKELY_MS = 5_000;
const MODERN = { pin: '2026-07-28' };
const INITIALIZE = /"method":"initialize"/;
/** Unsupported version, missing headers, unknown method and invalid request. */
const REFUSALS_OF_REVISION = [-32022, -32020, -32601, -32600];

function refusesRevision(error: unknown): boolean {
  const said = rpcErrorOf(error);
  return !!said && (REFUSALS_OF_REVISION.includes(said.code) || /version|_meta/i.test(said.message));
}

const mayBeOldTransport = (error: unknown) =>
  error instanceof SdkHttpError && [400, 404, 405].includes(error.status);

/** Rejects with the failure that says most. Once `context.signal` has aborted, nothing more is tried. */
export async function greetRemote(
  { url, headers }: Remote,
  knownToBeOld: boolean,
  fetch: PatientFetch,
  prepare: Prepare,
  context: OwnerContext,
): Promise<Client> {
  const { signal, clock, limits } = context;
  const address = new URL(url);
  const requestInit = { headers };
  let hasInitialized = false;
  const watched: PatientFetch = (to, init) => {
    hasInitialized ||= typeof init?.body === 'string' && INITIALIZE.test(init.body.slice(0, 100));
    return fetch(to, init);
  };
  const closing = (transport: Transport) => async (error: unknown) => {
    await transport.close();
    throw error;
  };

  const overHttp = (mode: VersionNegotiationMode, probeMs?: number) => {
    const transport = new HttpTransport(address, { requestInit }, watched, context);
    return shakeHands(transport, { mode, probeMs }, prepare, context).catch(closing(transport));
  };

  const overOldTransport = async (ms: number) => {
    const screened = screenedFetch(fetch, context, (reply) => old.send(reply));
    const old: Transport = new SSEClientTransport(address, { requestInit, fetch: screened });
    // The SDK waits for ever on a stream that names no endpoint, even once it is closed.
    const greeting = unlessAborted(shakeHands(old, { mode: 'legacy' }, prepare, context), signal);
    const isInTime = await waitAtMost(clock, greeting, ms, 'handshake');
    return (isInTime ? greeting : Promise.reject(new Error('it named no endpoint'))).catch(closing(old));
  };

  /** What is left once `initialize` has failed. */
  const otherWays = async (failure: unknown, mayBeModern: boolean) => {
    const modern = mayBeModern && refusesRevision(failure) && (await overHttp(MODERN).catch(() => undefined));
    if (modern) return modern;
    if (!mayBeOldTransport(failure)) throw failure;
    return overOldTransport(rpcErrorOf(failure) ? UNLIKELY_MS : limits.startupMs).catch((error) => {
      throw error instanceof ProtocolError ? error : failure;
    });
  };

  const initialize = () => overHttp('legacy').catch((failure) => otherWays(failure, true));
  if (knownToBeOld) return initialize();
  return overHttp('auto', PROBE_MS).catch((failure) => {
    if (hasInitialized) return otherWays(failure, false);
    if (failure instanceof UnsupportedProtocolVersionError) throw failure;
    return initialize();
  });
}
