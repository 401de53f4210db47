import { contain } from './contain.js';

/** Where diagnostics go. `console` fits. Text written by a peer arrives with control characters escaped. */
export interface Logger {
  debug?(message: string): void;
  info?(message: string): void;
  warn?(message: string): void;
  error?(message: string): void;
}

export type Log = (level: keyof Logger, message: string) => void;

/** Control characters, and the marks that reorder or break lines of text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out whatever a terminal or a log reader would act on, so that the text stays one inert line. */
export function inert(text: string): string {
  return text.replace(UNPRINTABLE, (mark) => {
    if (mark === '\n') return '\\n';
    return mark === '\t' ? ' ' : `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function logTo(logger: Logger | undefined): Log {
  // A broken logger has nowhere to be reported, and must not break the work it describes.
  return (level, message) => contain(() => logger?.[level]?.(inert(message)));
}
