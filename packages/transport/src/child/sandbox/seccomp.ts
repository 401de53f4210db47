// A read-only mount does not stop `connect`, so Unix sockets are kept from a child by a filter on its system calls.

/** The architecture's audit number, `socket`, `socketpair`, `ptrace`, `process_vm_writev`, and the keyring's three. */
const NUMBERS: Partial<Record<string, readonly [number, number, number, ...number[]]>> = {
  x64: [0xc000003e, 41, 53, 101, 311, 248, 249, 250],
  arm64: [0xc00000b7, 198, 199, 117, 271, 217, 218, 219],
};
/** A ring can open sockets without the call that the filter watches. */
const IO_URING_SETUP = 425;
const FIRST_X32_CALL = 0x40000000;

// The opcodes of classic BPF, and the offsets in `struct seccomp_data`.
const LOAD = 0x20;
const AND = 0x54;
const IF_EQUAL = 0x15;
const IF_AT_LEAST = 0x35;
const RETURN = 0x06;
const CALL = 0;
const ARCHITECTURE = 4;
const FIRST_ARGUMENT = 16;
const SECOND_ARGUMENT = 24;

/** An instruction as two little-endian words. A test skips `ifTrue` or `ifFalse` of those that follow it. */
const op = (code: number, value: number, ifTrue = 0, ifFalse = 0) => [
  code | (ifTrue << 16) | (ifFalse << 24),
  value,
];
const when = (value: number, then: number[], test = IF_EQUAL) => [
  ...op(test, value, 0, then.length / 2),
  ...then,
];

/** The filter, or undefined for a processor whose numbers are not known. What it refuses fails with EPERM. */
export function seccompFilter(arch: string): Uint8Array | undefined {
  const numbers = NUMBERS[arch];
  if (!numbers) return undefined;
  const [audit, socket, socketpair, ...refused] = numbers;
  const allow = op(RETURN, 0x7fff0000);
  const refuse = op(RETURN, 0x50001);
  const only = (...values: number[]) => [...values.flatMap((value) => when(value, allow)), ...refuse];
  const native = [
    op(LOAD, CALL),
    when(FIRST_X32_CALL, refuse, IF_AT_LEAST),
    ...[IO_URING_SETUP, ...refused].map((call) => when(call, refuse)),
    // IPv4, IPv6 and netlink, which a network namespace confines.
    when(socket, [...op(LOAD, FIRST_ARGUMENT), ...only(2, 10, 16)]),
    // Streams and ordered packets. One of a pair of datagram sockets could still send to a path.
    when(socketpair, [...op(LOAD, SECOND_ARGUMENT), ...op(AND, 15), ...only(1, 5)]),
    allow,
  ];
  const words = [op(LOAD, ARCHITECTURE), when(audit, native.flat()), refuse];
  return new Uint8Array(Uint32Array.from(words.flat()).buffer);
}
