import * as z from 'zod';
import { changeSchema, sessionEventSchema, streamNoticeSchema } from './events.js';
import { auditQuerySchema, page } from './paging.js';
import * as records from './records.js';
import * as requests from './requests.js';
import { route } from './route.js';

const text = z.string();
const done = z.object({ id: text });
const scope = { sessionId: text.optional() };
const wait = z.object({
  wait: z.coerce.number().min(0).max(60).default(0).describe('Seconds to hold the reply while it is running'),
});

const sameSession = z.object({
  sessionCreatedAt: z.coerce
    .number()
    .optional()
    .describe('If given, a later session of the same id counts as unknown'),
});

/** The whole API. */
export const routes = {
  getMe: route({
    method: 'get',
    path: 'me',
    needs: [],
    summary: 'Who the token says that you are',
    reply: z.object({ id: text, roles: z.array(text).readonly() }),
  }),
  openSession: route({
    method: 'post',
    path: 'sessions',
    needs: ['call'],
    summary: 'Create a session, or attach to the one with this id. Only an admin may pass mcpServers',
    body: requests.openRequestSchema,
    reply: z.object({ id: text, attached: z.boolean() }),
  }),
  listSessions: route({
    method: 'get',
    path: 'sessions',
    needs: ['call'],
    summary: 'List your sessions',
    reply: z.object({ sessions: z.array(records.sessionInfoSchema) }),
  }),
  getSnapshot: route({
    method: 'get',
    path: 'sessions/:id',
    needs: ['call'],
    summary: 'A session as its events so far leave it',
    reply: records.snapshotSchema,
  }),
  deleteSession: route({
    method: 'delete',
    path: 'sessions/:id',
    needs: ['call'],
    summary: 'Cancel its work, end its streams and forget it',
    reply: done,
  }),
  stopMcpServers: route({
    method: 'delete',
    path: 'sessions/:id/mcp-servers',
    needs: ['call'],
    summary: 'Stop the MCP servers that were given for this session',
    reply: done,
  }),
  configure: route({
    method: 'post',
    path: 'sessions/:id/config',
    needs: ['call'],
    summary: 'Change the model or the permission mode. Only an admin may loosen the mode',
    body: requests.configRequestSchema,
    reply: records.configSchema,
  }),
  streamEvents: route({
    method: 'get',
    path: 'sessions/:id/events',
    needs: ['call'],
    summary:
      'The events after Last-Event-ID or lastEventId: 0 replays all, and with neither only new ones come',
    query: z.object({ lastEventId: text.optional() }),
    reply: z.union([sessionEventSchema, streamNoticeSchema]),
    streams: true,
  }),
  startTurn: route({
    method: 'post',
    path: 'sessions/:id/prompt',
    needs: ['call'],
    summary: 'Start a turn. A repeated turnId starts nothing',
    body: requests.promptRequestSchema,
    reply: z.object({ turnId: text }),
    status: 202,
  }),
  cancelTurn: route({
    method: 'post',
    path: 'sessions/:id/cancel',
    needs: ['call'],
    summary: 'Stop a turn and wait for its end. A turnId that has not started never will',
    body: requests.cancelRequestSchema,
    reply: z.object({ turnId: text.nullable(), cancelled: z.boolean() }),
  }),
  listTurns: route({
    method: 'get',
    path: 'sessions/:id/turns',
    needs: ['call'],
    summary: 'The latest turns, oldest first',
    query: z.object({ limit: z.coerce.number().int().min(1).max(10_000).default(1_000) }),
    reply: z.object({ turns: z.array(records.turnSchema) }),
  }),
  getTurn: route({
    method: 'get',
    path: 'sessions/:id/turns/:turnId',
    needs: ['call'],
    summary: "A turn's fate",
    query: wait,
    reply: records.turnSchema,
  }),
  listCallsOfTurn: route({
    method: 'get',
    path: 'sessions/:id/turns/:turnId/calls',
    needs: ['call'],
    summary: "A turn's calls, oldest first",
    reply: z.object({ calls: z.array(records.callSchema) }),
  }),
  startCall: route({
    method: 'post',
    path: 'sessions/:id/calls',
    needs: ['call'],
    summary:
      'Start a call in the background. A repeated callId starts nothing, and is 409 if the tool or arguments differ',
    body: requests.callRequestSchema,
    query: sameSession,
    reply: z.object({ callId: text }),
    status: 202,
  }),
  getCall: route({
    method: 'get',
    path: 'sessions/:id/calls/:callId',
    needs: ['call'],
    summary: "A call's state and outcome",
    query: wait.extend(sameSession.shape),
    reply: records.callSchema,
  }),
  cancelCall: route({
    method: 'delete',
    path: 'sessions/:id/calls/:callId',
    needs: ['call'],
    summary: 'Cancel a call and wait for its end',
    query: sameSession,
    reply: records.callSchema,
  }),
  getInbox: route({
    method: 'get',
    path: 'inbox',
    needs: ['call', 'approve'],
    summary:
      'The forms and permission requests that wait in your sessions, and the requests that you may decide',
    reply: records.inboxSchema,
  }),
  answer: route({
    method: 'post',
    path: 'sessions/:id/interactions/:interactionId',
    needs: ['call'],
    summary: 'Answer a form. The same answer again is 200, another is 409, and an invalid one is 422',
    body: requests.answerRequestSchema,
    reply: z.object({ interactionId: text }),
  }),
  decide: route({
    method: 'post',
    path: 'permissions/:requestId',
    needs: ['approve'],
    summary: 'Allow or deny a call. One that no longer waits is 409, with the cause',
    body: requests.permissionBodySchema,
    reply: z.object({ requestId: text }),
  }),
  listTools: route({
    method: 'get',
    path: 'tools',
    needs: ['call'],
    summary: 'The tools that every session sees, or one session',
    query: z.object(scope),
    reply: z.object({ tools: z.array(records.toolSchema) }),
  }),
  listProviders: route({
    method: 'get',
    path: 'providers',
    needs: ['call'],
    summary: 'The connected providers, with their refused tools',
    reply: z.object({ providers: z.array(records.providerSchema) }),
  }),
  getHealth: route({
    method: 'get',
    path: 'health',
    needs: ['call'],
    summary: 'How each provider that the host starts or dials is doing',
    reply: z.object({ providers: z.array(records.healthSchema) }),
  }),
  listGrants: route({
    method: 'get',
    path: 'grants',
    needs: ['call', 'approve'],
    summary: 'The grants that you gave, or that are bound to you or your sessions',
    reply: z.object({ grants: z.array(records.grantSchema) }),
  }),
  revokeGrant: route({
    method: 'delete',
    path: 'grants/:grantId',
    needs: ['call', 'approve'],
    summary: 'Revoke a grant',
    reply: done,
  }),
  listAudit: route({
    method: 'get',
    path: 'audit',
    needs: ['call', 'approve'],
    summary: 'The audit trail, newest first, paged by id',
    query: auditQuerySchema,
    reply: z.object({ entries: z.array(records.auditEntrySchema) }),
  }),
  listCalls: route({
    method: 'get',
    path: 'calls',
    needs: ['call'],
    summary:
      'The calls of your sessions, and for an admin those of no session, newest first, paged by position',
    query: z.object(page),
    reply: z.object({ calls: z.array(records.callSummarySchema) }),
  }),
  streamChanges: route({
    method: 'get',
    path: 'changes',
    needs: ['call', 'approve'],
    summary: 'What changes from now on, with no replay',
    reply: changeSchema,
    streams: true,
  }),
};
