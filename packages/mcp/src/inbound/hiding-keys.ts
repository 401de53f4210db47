import { masked } from './oauth/masked.js';
import type { PatientFetch } from './patient-fetch.js';
import type { Remote } from './remote.js';

/** The body of a 401 or a 403 goes into an error, and often quotes the key that was refused. */
export function hidingKeys({ url, headers }: Remote, fetch: PatientFetch): PatientFetch {
  const ofHeaders = [...new Headers(headers).values()].map((value) => value.replace(/^\w+ +/, ''));
  const keys = [...ofHeaders, ...new URL(url).searchParams.values()];
  return async (address, init) => {
    const reply = await fetch(address, init);
    // Its headers say where to sign in, and are left as they are.
    return [401, 403].includes(reply.status)
      ? { ...masked(reply, () => keys), headers: reply.headers }
      : reply;
  };
}
