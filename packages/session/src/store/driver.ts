// Finds a SQLite: the runtime's own, or else a native module with the same interface.
import { messageOf } from '#protocol';
import { sqliteCodeOf } from './faults.js';

export type Parameter = string | number | Uint8Array | null;

export interface Statement {
  run(...parameters: Parameter[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  all(...parameters: Parameter[]): unknown[];
}

/** What the store needs of a driver. */
export interface Connection {
  readonly isTransaction: boolean;
  exec(sql: string): void;
  prepare(sql: string): Statement;
  function(name: string, run: (value: never) => unknown): void;
  close(): void;
}

export type Connect = (path: string, options: { readOnly: boolean }) => Connection;

interface Driver {
  readonly DatabaseSync: new (...given: Parameters<Connect>) => Connection;
}

const NATIVE = '@photostructure/sqlite';

const isDriver = (found: unknown): found is Driver =>
  typeof found === 'object' && found !== null && 'DatabaseSync' in found;

/** Node 22 warns that the module is experimental, which is not the app's concern, since it did not choose it. */
function builtIn(): unknown {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Without the codes, a full disk or a locked file could not be told from a wrong statement. */
function givesCodes(connection: Connection): boolean {
  try {
    connection.exec('SELECT * FROM missing');
    return false;
  } catch (error) {
    return sqliteCodeOf(error) !== undefined;
  }
}

function isComplete({ DatabaseSync }: Driver): boolean {
  const connection = new DatabaseSync(':memory:', { readOnly: false });
  try {
    return 'isTransaction' in connection && 'function' in connection && givesCodes(connection);
  } finally {
    connection.close();
  }
}

async function native(whyNeeded: string): Promise<Driver> {
  try {
    return await import('@photostructure/sqlite');
  } catch (cause) {
    const [why] = messageOf(cause).trim().split('\n');
    const lines = [
      `${whyNeeded}, and the native module ${NATIVE} did not load (${why}).`,
      'A bundle cannot hold that module. Leave it out with one line of config:',
      `  esbuild: external: ['${NATIVE}']`,
      `  Vite: ssr: { noExternal: true, external: ['${NATIVE}'] }`,
      `  webpack: externals: { '${NATIVE}': 'node-commonjs ${NATIVE}' }`,
      `Bundled or not, install it beside the app (npm install ${NATIVE}@1.2), or use Node 22.16 or later`,
    ];
    throw new Error(lines.join('\n'), { cause });
  }
}

async function findDriver(): Promise<Driver> {
  const found = builtIn();
  if (!isDriver(found)) return native('this runtime has no node:sqlite');
  return isComplete(found) ? found : native("this runtime's node:sqlite cannot do all that a store needs");
}

export async function loadDriver(): Promise<Connect> {
  const { DatabaseSync } = await findDriver();
  return (path, options) => new DatabaseSync(path, options);
}
