import { InvalidArgumentError, Option } from 'commander';
import { LOG_FORMATS } from './stderr-logger.js';

/** Where `serve` keeps its sessions unless `--store` says. */
export const USUAL_STORE = '.capbroker/sessions.db';

/** Where `serve --durable` keeps its ports and tokens. */
export const addressFileOf = (store: string): string => `${store}.address.json`;

/** Reads a flag's value as a TCP port. */
export function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

/** Reads a flag's value as a time in seconds. */
export function seconds(text: string): number {
  const value = Number(text);
  if (Number.isFinite(value) && value > 0) return value;
  throw new InvalidArgumentError('It must be a positive number of seconds.');
}

export const logOption = (): Option =>
  new Option(
    '--log <format>',
    'how stderr is written; quiet has no line for each call (default: text)',
  ).choices(LOG_FORMATS);

/** Gathers the values of a flag that may be given many times. */
export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}
