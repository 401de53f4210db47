import type { CallToolResult } from '@modelcontextprotocol/client';
import type { OwnerContext } from 'capbroker/host';
import { type ToolContext, toolResult } from 'capbroker/provider';
import { messageOf, NotBegunError, onAbort, type ToolResult } from '#protocol';
import { resultFromMcp } from '../content.js';
import type { Dialer } from './dial.js';
import type { Hearing } from './offerings/hearing.js';
import type { Boarding } from './pool/boarding.js';
import type { Lane } from './pool/lane.js';
import type { Ticket } from './pool/ticket.js';
import type { RelayedCall } from './relayed-call.js';
import { SignInRequired } from './sign-in-required.js';

/** MCP has no word for it, so the server will have told of a refusal. */
const UNASKED =
  'Note from capbroker: the tool asked a question, and there was nobody to show it to. No person declined it.';
const RESTARTED =
  "Note from capbroker: the server was restarted since this session's last call, so it no longer has what earlier calls left in its memory.";
/** One for the server, and one for a tool that needs a wider scope. */
const MOST_SIGN_INS = 2;

type Work<Reply = CallToolResult> = (lane: Lane, call: RelayedCall) => Promise<Reply>;

/** Takes an admitted call to its server, past whatever turns it away before the tool is reached and can be mended. */
export class Carrier {
  constructor(
    private readonly boarding: Boarding,
    private readonly dialer: Dialer,
    private readonly hearing: Hearing,
    private readonly context: OwnerContext,
  ) {}

  async carry(tool: string, ctx: ToolContext, work: Work): Promise<ToolResult> {
    const ticket = this.boarding.take(ctx);
    const call = this.callOf(tool, ctx, ticket.rider.cwd);
    try {
      const { lane, reply } = await this.#deliver(ticket, call, work);
      this.hearing.mentions.note(reply.content ?? [], ctx.sessionId);
      const result = resultFromMcp(reply);
      if (call.wentUnasked) result.content.push({ type: 'text', text: UNASKED });
      if (this.boarding.isFirstSinceRestart(ctx.sessionId, lane))
        result.content.push({ type: 'text', text: RESTARTED });
      return toolResult(result);
    } finally {
      ticket.giveUp();
    }
  }

  /** For a request that is not for a tool, whose reply has no place for a note. */
  async fetch<Reply>(
    name: string,
    ctx: ToolContext,
    work: Work<Reply>,
    ticket = this.boarding.take(ctx),
  ): Promise<Reply> {
    try {
      return (await this.#deliver(ticket, this.callOf(name, ctx, ticket.rider.cwd), work)).reply;
    } finally {
      ticket.giveUp();
    }
  }

  callOf(tool: string, ctx: ToolContext, cwd: string | undefined): RelayedCall {
    let signIns = 0;
    const signIn = async (refusal: Error) => {
      if (!this.dialer.signIn || signIns++ >= MOST_SIGN_INS) throw refusal;
      await this.dialer.signIn(ctx);
    };
    const { limits } = this.context;
    return { tool, ctx, cwd, limits, asking: 0, wentUnasked: false, mayHaveBegun: false, signIn };
  }

  /**
   * A call that its connection turned away gets one try on a new one. A server forgets all its sessions at once, so
   * one that was already open, such as the spare, does not count as that try.
   */
  async #deliver<Reply>(ticket: Ticket, call: RelayedCall, work: Work<Reply>) {
    let isNew: ReturnType<Dialer['fromNowOn']> | undefined;
    for (;;) {
      const lane = await this.#board(ticket, call);
      try {
        const tuning = this.hearing.tune(lane, call.ctx.sessionId);
        if (tuning) await tuning;
        return { lane, reply: await work(lane, call) };
      } catch (error) {
        // Only if the connection was at fault, and the server may well be there.
        if (call.mayHaveBegun || call.ctx.signal.aborted || lane.isInService || lane.loss?.kind === 'gone')
          throw error;
        if (isNew?.(lane.connection)) throw error;
        isNew ??= this.dialer.fromNowOn();
      } finally {
        if (call.mayHaveBegun) this.boarding.noteUse(call.ctx.sessionId, lane);
      }
    }
  }

  /** The gate has found the lane, unless that has since been lost or a sign-in comes first. */
  async #board(ticket: Ticket, call: RelayedCall): Promise<Lane> {
    try {
      for (;;) {
        const boarded = ticket.board();
        if (!(boarded instanceof Promise)) return boarded;
        const unwatch = onAbort(call.ctx.signal, () => ticket.giveUp());
        const outcome = await boarded
          .finally(unwatch)
          .catch((error) => (error instanceof SignInRequired ? error : Promise.reject(error)));
        if (!(outcome instanceof SignInRequired)) return outcome;
        await call.signIn(outcome);
      }
    } catch (cause) {
      throw cause instanceof NotBegunError ? cause : new NotBegunError(messageOf(cause), { cause });
    }
  }
}
