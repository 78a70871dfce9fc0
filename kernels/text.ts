/**
 * The kernels' binary as plain ASCII, for inlining, laid out so that it compresses well. Each instruction is a symbol from a
 * table. Copies of one piece of code differ mostly in their operands, so each kind of those has a stream of its own. A data
 * byte that looks like an opcode does no harm.
 */

const BASE = 80;
const DIGIT = 45;
const PREFIX = 35;
const SEPARATOR = ' ';

/** Those of operands start with the locals. A symbol with `TABLE` for its stream has no operand. */
const [GETS, SETS, INTEGER_OFFSETS, FLOAT_OFFSETS, VECTOR_OFFSETS, CALLS, CONSTANTS, CODE, TABLE] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
];
/** No stream: the operand is the local that was named last. */
const LAST_LOCAL = 9;
const SIMD_PREFIX = 0xfd;

/** The length in bytes of the part of an instruction that is its symbol, and the stream of the LEB128 number after that. */
function shapeOf(bytes: Uint8Array, at: number): [length: number, stream: number] {
  const [opcode, next] = [bytes[at], bytes[at + 1]];
  const access = (length: number, stream: number): [number, number] =>
    bytes[at + length] === 0 ? [length + 1, TABLE] : [length, stream];
  if (opcode === SIMD_PREFIX) {
    // Loads and stores; `v128.const` and `i8x16.shuffle`; then those that name a lane, or whose code takes two bytes.
    if (next < 12) return access(3, VECTOR_OFFSETS);
    return [next < 14 ? 18 : (next >= 21 && next <= 34) || next >= 128 ? 3 : 2, TABLE];
  }
  // `local.get`, and then `local.set` and `local.tee`.
  if (opcode >= 0x20 && opcode <= 0x22) return [1, opcode === 0x20 ? GETS : SETS];
  // Loads and stores, of which two are of an i32.
  if (opcode >= 0x28 && opcode <= 0x3e)
    return access(2, opcode === 0x28 || opcode === 0x36 ? INTEGER_OFFSETS : FLOAT_OFFSETS);
  if (opcode === 0x10) return [1, CALLS];
  // `i32.const`, `f32.const` and `f64.const`.
  if (opcode === 0x41) return next < 128 ? [2, TABLE] : [1, CONSTANTS];
  if (opcode === 0x43 || opcode === 0x44) return [opcode === 0x43 ? 5 : 9, TABLE];
  // `block`, `loop`, `if`, `br` and `br_if` have one more byte.
  return [[0x02, 0x03, 0x04, 0x0c, 0x0d].includes(opcode) ? 2 : 1, TABLE];
}

function moveToFront(recent: number[], rank: number): number {
  const value = recent[rank];
  for (let i = rank; i > 0; i--) recent[i] = recent[i - 1];
  return (recent[0] = value);
}

const upTo = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** A small number is one character, and any other has multiples of `BASE` before it. Base64 would hide repeats from gzip. */
function lettersOf(value: number): string {
  if (value < BASE) return String.fromCharCode(DIGIT + value);
  const multiple = Math.min(Math.floor(value / BASE), DIGIT - PREFIX - 1);
  return String.fromCharCode(PREFIX + multiple) + lettersOf(value - multiple * BASE);
}

/** Symbols are written as their ranks by frequency, and locals as their move-to-front ranks. */
export function bytesToText(bytes: Uint8Array): string {
  const recent = upTo(256);
  const streams = upTo(TABLE + 1).map((): number[] => []);
  /** Each as its entry in the table: its operand's stream, its length and its bytes. */
  const symbols: string[] = [];
  const counts = new Map<string, number>();
  for (let at = 0; at < bytes.length;) {
    const [length, wanted] = shapeOf(bytes, at);
    const head = bytes.subarray(at, (at += length));
    const end = wanted === TABLE ? -1 : bytes.subarray(at).findIndex((byte) => byte < 128);
    const isLast = wanted === GETS && end === 0 && bytes[at] === recent[0];
    const stream = end < 0 ? TABLE : isLast ? LAST_LOCAL : wanted;
    for (const byte of bytes.subarray(at, (at += end + 1))) {
      const rank = recent.indexOf(byte);
      if (stream <= SETS) moveToFront(recent, rank);
      if (!isLast) streams[stream].push(stream <= SETS ? rank : byte);
    }
    const symbol = [stream, head.length, ...head].join();
    symbols.push(symbol);
    counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  }
  const table = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)! || (a < b ? -1 : 1));
  const ranks = new Map(table.map((symbol, rank) => [symbol, rank]));
  streams[CODE] = symbols.map((symbol) => ranks.get(symbol)!);
  streams[TABLE] = [bytes.length >> 12, ...table.flatMap((symbol) => symbol.split(',').map(Number))];
  return streams.map((stream) => stream.map(lettersOf).join('')).join(SEPARATOR);
}

export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const recent = upTo(256);
  let end = -1;
  const ends = text.split(SEPARATOR).map(({ length }) => (end += length + 1));
  const cursors = [0, ...ends.map((at) => at + 1)];
  const read = (stream: number): number => {
    const letter = text.charCodeAt(cursors[stream]++);
    return letter >= DIGIT ? letter - DIGIT : (letter - PREFIX) * BASE + read(stream);
  };
  // The table starts with the binary's size, in whole units of 4096 bytes.
  const bytes = new Uint8Array((read(TABLE) + 1) << 12);
  const streams: number[] = [];
  const heads: number[][] = [];
  while (cursors[TABLE] < end) {
    streams.push(read(TABLE));
    heads.push(upTo(read(TABLE)).map(() => read(TABLE)));
  }
  let count = 0;
  while (cursors[CODE] < ends[CODE]) {
    const rank = read(CODE);
    const stream = streams[rank];
    const head = heads[rank];
    for (let i = 0; i < head.length; i++) bytes[count++] = head[i];
    if (stream === LAST_LOCAL) bytes[count++] = recent[0];
    for (let byte = 128; stream < CODE && byte >= 128;)
      bytes[count++] = byte = stream <= SETS ? moveToFront(recent, read(stream)) : read(stream);
  }
  return bytes.subarray(0, count);
}
