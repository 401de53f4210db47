import { type Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import { DECIDERS, KNOWN_FILTERS } from '#protocol';

const isoTime = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true, local: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

function time(text: string): number {
  const ms = isoTime.safeParse(text).success ? Date.parse(text) : Number.NaN;
  if (ms >= 0) return ms;
  throw new InvalidArgumentError('It must be an ISO date, such as 2030-01-31 or 2030-01-31T09:00:00Z.');
}

function whole(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('Export the audit trail as JSON Lines, oldest first')
    .option('--store <file>', 'read this store, which no server may have open')
    .addOption(new Option('--url <url>', 'read from a running capbroker serve').env('CAPBROKER_URL'))
    .addOption(new Option('--token <token>', "that server's token, or a user's").env('CAPBROKER_TOKEN'))
    .option('--session, --session-id <id>', 'only the entries of this session')
    .option('--call-id <id>', 'of the call that has this id')
    .option('--caller <id>', 'that this person asked for')
    .option('--approver <id>', 'that this person decided')
    .option('--person <id>', 'that this person asked for or decided')
    .option('--provider <name>', 'of this provider')
    .option('--tool <name>', 'of this tool: its name, provider/name or provider__name')
    .addOption(new Option('--decision <word>', 'with this decision').choices(['allow', 'deny']))
    .addOption(new Option('--by <word>', 'that were decided in this way').choices(DECIDERS))
    .option('--since <time>', 'made at this ISO date or time, or later', time)
    .option('--until <time>', 'made at this ISO date or time, or earlier', time)
    .option('--before <id>', 'with a smaller id', whole)
    .option('--after <id>', 'with a greater id', whole)
    .option('--limit <count>', 'only the newest so many, or with --after the next so many', whole)
    .option('--json', 'changes nothing: the output is always JSON')
    .showHelpAfterError(`${KNOWN_FILTERS} Run with --help to see their flags.`)
    .action(async (flags) => (await import('./run.js')).runAudit(flags));
}
