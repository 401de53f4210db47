import { z } from 'zod';

export const MiB = 2 ** 20;

export const memorySchema = z.object({ heap: z.number(), peakRss: z.number() });
export type Memory = z.output<typeof memorySchema>;

/** This process's live heap and its highest resident size so far, in bytes. */
export function measureMemory(): Memory {
  if (!globalThis.gc) throw new Error('Run node with --expose-gc.');
  globalThis.gc();
  return { heap: process.memoryUsage().heapUsed, peakRss: process.resourceUsage().maxRSS * 1024 };
}

export const inMiB = (bytes: number): string => `${(bytes / MiB).toFixed(1)} MiB`;
