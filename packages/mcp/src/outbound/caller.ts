// The SDK carries who made a request from the HTTP layer to its handlers, in terms of OAuth.
import type { AuthInfo, ServerContext } from '@modelcontextprotocol/server';
import type { Caller } from '#protocol';

export const authInfoOf = (caller: Caller | undefined): AuthInfo | undefined =>
  caller && { token: '', clientId: caller.id, scopes: [...(caller.roles ?? [])] };

export const callerOf = ({ http }: Pick<ServerContext, 'http'>): Caller | undefined =>
  http?.authInfo && { id: http.authInfo.clientId, roles: http.authInfo.scopes };
