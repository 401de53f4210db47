import { VERSION } from '#protocol';

export const IMPLEMENTATION = { name: 'capbroker', version: VERSION };

/** The SDK's request timeout cannot be turned off, and anything longer than this fires at once. */
export const NO_TIMEOUT = 2 ** 31 - 1;
