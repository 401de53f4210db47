import type { ServerCapabilities } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import type { Change, Offerings } from '../../offerings/offerings.js';
import type { Lane } from '../pool/lane.js';
import { Mentions } from './mentions.js';
import { Notices } from './notices.js';

/** What has been heard from one server, on any of its connections, and whom it concerns. */
export class Hearing {
  readonly mentions = new Mentions();
  capabilities: ServerCapabilities = {};
  instructions: string | undefined;
  edition = 0;
  readonly #notices = new WeakMap<Lane, Notices>();
  #isNewLife = true;

  /** `ownerOf` gives the session whose own a lane is. */
  constructor(
    private readonly offerings: Offerings,
    private readonly ownerOf: (lane: Lane) => string | undefined,
    private readonly context: OwnerContext,
  ) {}

  beginLife(): void {
    this.#isNewLife = true;
  }

  onOpen(lane: Lane): void {
    const { client, ended } = lane.connection;
    this.on(lane);
    this.capabilities = client.getServerCapabilities() ?? {};
    this.instructions = client.getInstructions();
    if (this.#isNewLife) this.#allChanged(lane);
    // What its session made there is gone with it.
    void ended.then(() => this.ownerOf(lane) !== undefined && this.#allChanged(lane));
    this.#isNewLife = false;
  }

  on(lane: Lane): Notices {
    const notices =
      this.#notices.get(lane) ??
      new Notices(
        lane,
        { changed: (...change) => this.#changed(...change), logs: this.offerings.logs },
        this.context,
      );
    this.#notices.set(lane, notices);
    return notices;
  }

  /** Asks a 2025 server for the logs that the session wants. */
  tune(lane: Lane, sessionId: string | undefined): Promise<unknown> | undefined {
    return this.on(lane).tune(this.offerings.logs.wantedBy(sessionId));
  }

  #allChanged(lane: Lane): void {
    for (const list of ['resources', 'prompts'] as const)
      if (this.capabilities[list]) this.#changed(list, lane);
  }

  #changed(list: Change['list'], lane: Lane): void {
    this.edition++;
    this.offerings.changed({ list, sessionId: this.ownerOf(lane) });
  }
}
