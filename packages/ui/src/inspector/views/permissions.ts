import { html, nothing } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import { askerOf, personOf, termsOf } from '#display';
import { type AuditEntry, type Grant, inert } from '#protocol';
import type { Store } from '../store.js';
import { badge, empty, pagerView, reconciledBadge, when } from './parts.js';

const who = ({ approver, surface }: Grant | AuditEntry) =>
  [personOf(approver), surface && `via ${surface}`].filter(Boolean).join(' ');

const grantView = (store: Store, grant: Grant) => html`<li class="entry">
  <span>
    <bdi class="name">${askerOf(grant)}</bdi>
    <span class="meta">${inert([grant.sessionId === undefined ? 'always' : `in session ${grant.sessionId}`, who(grant), when(grant.at)].filter(Boolean).join(' · '))}</span>
  </span>
  <button aria-label="Revoke ${askerOf(grant)}" @click=${() => store.attempt(store.server.revokeGrant(grant.id))}>Revoke</button>
</li>`;

const outcomeText = ({ outcome }: AuditEntry) =>
  outcome && (outcome.code ?? (outcome.isError ? 'tool error' : outcome.state));

const auditView = (entry: AuditEntry) => html`<li class="entry">
  <span>
    <bdi class="name">${askerOf(entry)}</bdi>
    <span class="meta">${inert([...termsOf({ ...entry, reason: entry.rule }), `by ${entry.by}`, who(entry), entry.scope, entry.reason, entry.sessionId && `session ${entry.sessionId}`, when(entry.at), outcomeText(entry)].filter(Boolean).join(' · '))} ${entry.reconciled ? reconciledBadge(entry.reconciled.ran) : nothing}</span>
  </span>
  ${entry.decision === 'allow' ? badge('good', 'allowed') : badge('bad', entry.revoked ? 'revoked' : 'denied')}
</li>`;

export function permissionsView(store: Store) {
  const { grants, audit } = store;
  return html`<div class="stack">
    <div class="panel">
      <h2>Grants</h2>
      ${
        grants.length === 0
          ? empty('No grants', 'Allowing a tool for a session or always makes one.')
          : html`<ul>${repeat(
              grants,
              ({ id }) => id,
              (grant) => grantView(store, grant),
            )}</ul>`
      }
    </div>
    <div class="panel">
      <h2>Audit trail</h2>
      ${audit.items.length === 0 ? empty('No decisions', 'Each decision to run a tool or not is recorded here.') : html`<ul>${audit.items.map(auditView)}</ul>`}
      ${pagerView(store, audit)}
    </div>
  </div>`;
}
