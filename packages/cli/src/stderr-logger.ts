import type { Logger } from '#protocol';

const tell = (line: string) => void process.stderr.write(`capbroker: ${line}\n`);

/** Warnings and errors, on stderr. `verbose` adds what children print and who comes and goes. */
export function stderrLogger({ verbose = false }: { readonly verbose?: boolean } = {}): Logger {
  return { error: tell, warn: tell, info: verbose ? tell : undefined };
}
