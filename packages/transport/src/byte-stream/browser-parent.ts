import type { Channel } from '#protocol';

/** A page has no standard input and output. */
export function parentChannel(): Promise<Channel> {
  return Promise.reject(new TypeError('No host is given. In a browser, pass a url and token, or a port.'));
}
