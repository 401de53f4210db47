import type { TcpProxy, Wire } from './proxy.js';
import type { Random } from './random.js';

export interface FaultCounts {
  cuts: number;
  stalls: number;
  halfOpens: number;
}

/** Some stalls outlast three heartbeats, so their bytes arrive after the link has moved on. */
const LONGEST_STALL_MS = 200;

/**
 * Breaks every connection after a seeded number of bytes, up to `mostBytes`. Counting bytes puts faults
 * inside messages and handshakes, and gives a slow machine as many of them as a fast one.
 */
export function injectFaults(proxy: TcpProxy, random: Random, mostBytes: number): FaultCounts {
  const counts = { cuts: 0, stalls: 0, halfOpens: 0 };
  const strike = (wire: Wire) => {
    const roll = random(100);
    if (roll < 4) {
      counts.stalls++;
      setTimeout(wire.stall(random(2) ? 'host' : 'provider'), random(LONGEST_STALL_MS));
    } else if (roll < 12) {
      counts.halfOpens++;
      if (roll < 6) wire.halfOpen();
      else wire.halfOpen(roll < 8 ? 'host' : 'provider');
    } else {
      counts.cuts++;
      wire.cut();
    }
  };
  proxy.onWire = (wire) => {
    // A handshake is under 1,000 bytes, which an even spread would hardly ever hit.
    let left = random(random(20) === 0 ? 1_000 : mostBytes);
    wire.relay = (to, bytes) => {
      const before = bytes.subarray(0, left);
      left -= before.length;
      wire.write(to, before);
      if (before.length === bytes.length) return;
      left = random(mostBytes);
      strike(wire);
      // Only a stall lets the rest through.
      if (!wire.silent) wire.write(to, bytes.subarray(before.length));
    };
  };
  return counts;
}
