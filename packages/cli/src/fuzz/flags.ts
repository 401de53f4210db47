export interface FuzzFlags {
  readonly seed?: number;
  readonly runs?: number;
  readonly time?: number;
  readonly replay?: string;
  readonly provider?: string;
  readonly timeout?: number;
  readonly startup?: number;
  readonly explore?: boolean;
  readonly save?: string;
  readonly mermaid?: boolean;
  readonly json?: boolean;
}
