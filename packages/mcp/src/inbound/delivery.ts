import { AsyncLocalStorage } from 'node:async_hooks';
import type { ToolContext } from 'capbroker/provider';
import type { PatientFetch } from './patient-fetch.js';

/** The call on whose behalf a request is made. What the server sends down that request's stream runs under it. */
export const requestOwner = new AsyncLocalStorage<{ readonly ctx: ToolContext; onStreamEnd(): void }>();

/** The innermost `fetch` of a connection. */
export const accounted = (fetch: PatientFetch): PatientFetch => fetch;
