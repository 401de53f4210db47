import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Client, ListRootsResult } from '@modelcontextprotocol/client';
import { systemClock, waitAtMost } from '#protocol';

/** How long a server has to ask for its roots again, once it is told that they have changed. */
const REASK_MS = 2_000;
/** MCP has no word for "I have taken them up", and servers first look at the disk. */
const TAKE_UP_MS = 100;

export const rootsOf = (cwd: string | undefined): ListRootsResult => ({
  roots: cwd === undefined ? [] : [{ uri: pathToFileURL(cwd).href, name: basename(cwd) }],
});

/**
 * The one root of a connection to a 2025 server. Once given, it never changes: a server may keep the old one when it
 * cannot use the new, and its running calls would move too. A 2026 server asks within each call instead.
 */
export class Roots {
  /** Whether the server reads its roots ahead of calls, as opposed to when one needs them. */
  #readsAhead = false;
  #onAsked = () => {};
  /** Set until the server can be taken to have its root. If it never asked for that, this resolves false and stays. */
  settling: Promise<boolean> | undefined;
  #isSettled = false;

  constructor(
    private readonly client: Client,
    readonly isGiven: boolean,
    public cwd: string | undefined,
    hasNoCall: () => boolean,
  ) {
    if (!isGiven) return;
    client.registerCapabilities({ roots: { listChanged: true } });
    client.setRequestHandler('roots/list', () => {
      this.#readsAhead ||= hasNoCall();
      this.#onAsked();
      return rootsOf(this.cwd);
    });
  }

  /** Readies the server for calls in this folder. It must have been started in that one, or in none. */
  settle(cwd: string | undefined): void {
    if (this.#isSettled || cwd === undefined || this.client.getProtocolEra() === 'modern') return;
    const isNews = this.cwd === undefined;
    this.cwd = cwd;
    this.#isSettled = true;
    this.settling = Promise.resolve(!isNews || this.#announce()).then(async (wasAsked) => {
      if (wasAsked && this.#readsAhead) await this.#awaitTakeUp();
      if (wasAsked) this.settling = undefined;
      return wasAsked;
    });
  }

  async #announce(): Promise<boolean> {
    const asked = new Promise<void>((resolve) => {
      this.#onAsked = resolve;
    });
    this.client.sendRootsListChanged().catch(() => {});
    return !this.#readsAhead || waitAtMost(systemClock, asked, REASK_MS, 'request');
  }

  async #awaitTakeUp(): Promise<void> {
    const ping = () => this.client.ping({ timeout: REASK_MS }).catch(() => {});
    await ping();
    await new Promise<void>((resolve) =>
      systemClock.scheduleTimeout(resolve, TAKE_UP_MS, { purpose: 'request' }),
    );
    await ping();
  }
}
