import type { Node } from 'jsonc-parser';
import { hasAny, membersOf, nodesAt } from './document.js';
import type { Launch } from './types.js';

/** An object of named entries. */
export interface Section {
  readonly kind: Launch['kind'];
  readonly label: string;
  readonly node: Node;
  /** Its entries are meant to take the place of earlier ones of the same name. */
  readonly overrides?: boolean;
}

/** What VS Code puts around `servers` and `inputs`: in settings.json, a workspace file, a dev container. */
const WRAPPERS = ['', 'mcp.', 'settings.mcp.', 'customizations.vscode.mcp.'];

const LABELS = [
  'mcpServers',
  'context_servers',
  'mcp_servers',
  ...WRAPPERS.map((wrapper) => `${wrapper}servers`),
];

export const isEntry = (node: Node) => hasAny(node, 'command', 'url', 'serverUrl', 'httpUrl');

/** Where a file keeps its entries. A section that was pasted in twice counts twice. */
export function sectionsOf(root: Node): Section[] {
  const at = (kind: Section['kind'], label: string) =>
    nodesAt(root, label).map((node) => ({ kind, label, node }));
  const sections = [...LABELS.flatMap((label) => at('mcp', label)), ...at('provider', 'providers')];
  const members = membersOf(root);
  const isBare = sections.length === 0 && members.length > 0 && members.every(({ value }) => isEntry(value));
  return isBare ? [{ kind: 'mcp', label: '', node: root }] : sections;
}

/** The defaults that VS Code would offer for `${input:id}`. */
export function inputDefaults(root: Node): Map<string, string> {
  const inputs = WRAPPERS.flatMap((wrapper) => nodesAt(root, `${wrapper}inputs`)).flatMap(
    ({ children = [] }) => children,
  );
  return new Map(
    inputs.flatMap((input) => {
      const [[id], [value]] = [nodesAt(input, 'id'), nodesAt(input, 'default')];
      return id && value?.type === 'string' ? [[String(id.value), String(value.value)]] : [];
    }),
  );
}
