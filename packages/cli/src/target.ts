import { type Command, Option } from 'commander';
import { UsageError } from './usage-error.js';

/** Whose tools a command works with: those that a config starts, or a running server's. */
export interface TargetFlags {
  readonly config?: string;
  readonly url?: string;
  readonly token?: string;
  readonly verbose?: boolean;
}

export function addTargetFlags(command: Command): Command {
  return command
    .option('--config <file>', 'start the MCP servers and providers of this file')
    .addOption(new Option('--url <url>', 'use a running capbroker serve').env('CAPBROKER_URL'))
    .addOption(new Option('--token <token>', "that server's token").env('CAPBROKER_TOKEN'))
    .option('--verbose', 'also print what the children write, on stderr');
}

/** `--config` wins over a URL from the environment. */
export function targetOf({
  config,
  url,
  token,
}: TargetFlags): { config: string } | { url: string; token: string } {
  if (config !== undefined && url !== undefined && url !== process.env.CAPBROKER_URL)
    throw new UsageError('Give --config or --url, not both.');
  if (config !== undefined) return { config };
  if (url === undefined)
    throw new UsageError('Give --config FILE, or --url and --token of a running capbroker serve.');
  return serverOf(url, token);
}

export function serverOf(url: string, token: string | undefined): { url: string; token: string } {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UsageError('--url must be an address such as http://127.0.0.1:7000.');
  if (!token || !/^[!-~]+$/.test(token))
    throw new UsageError("Give the server's token, in CAPBROKER_TOKEN or with --token.");
  return { url, token };
}
