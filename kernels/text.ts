/**
 * The kernels' binary as plain ASCII, for inlining, laid out so that it compresses well. Copies of one piece of code differ
 * mostly in their operands, so each kind of those has a stream of its own. A data byte that looks like an opcode does no harm.
 */

const BASE = 80;
const DIGIT = 40;
const PREFIX = 35;
const SEPARATOR = ' ';

/** A symbol is a byte, or from `VECTOR` up, a SIMD opcode with its prefix. One from 128 up has a 1 after it in the binary. */
const VECTOR = 256;
const SIMD_PREFIX = 0xfd;

const [CODE, GETS, SETS, OFFSETS, CONSTANTS, TABLE] = [0, 1, 2, 3, 4, 5];

/** The stream of a symbol's operands. */
function streamOf(symbol: number): number {
  // `local.get`, and then `local.set` and `local.tee`.
  if (symbol >= 0x20 && symbol <= 0x22) return symbol === 0x20 ? GETS : SETS;
  // `v128.const` and `i8x16.shuffle`.
  if (symbol === VECTOR + 12 || symbol === VECTOR + 13) return CONSTANTS;
  // Loads and stores of vectors.
  return symbol >= VECTOR && symbol < VECTOR + 12 ? OFFSETS : CODE;
}

/** How many bytes of operands a symbol has, by their stream. */
const OPERAND_BYTES = [0, 1, 1, 2, 16];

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

/** Symbols are written as their ranks by frequency, with a table of them, and locals as their move-to-front ranks. */
export function bytesToText(bytes: Uint8Array): string {
  const recent = upTo(256);
  const counts = new Map<number, number>();
  const streams = OPERAND_BYTES.map((): number[] => []);
  for (let i = 0; i < bytes.length;) {
    let symbol = bytes[i++];
    if (symbol === SIMD_PREFIX && (bytes[i] < 128 || bytes[i + 1] === 1)) {
      symbol = VECTOR + bytes[i];
      i += bytes[i] < 128 ? 1 : 2;
    }
    streams[CODE].push(symbol);
    counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
    const stream = streamOf(symbol);
    for (const byte of bytes.subarray(i, (i += OPERAND_BYTES[stream]))) {
      const rank = recent.indexOf(byte);
      if (stream <= SETS) moveToFront(recent, rank);
      streams[stream].push(stream <= SETS ? rank : byte);
    }
  }
  const table = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!);
  streams[CODE] = streams[CODE].map((symbol) => table.indexOf(symbol));
  return [...streams, table].map((stream) => stream.map(lettersOf).join('')).join(SEPARATOR);
}

export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(3 * text.length);
  const recent = upTo(256);
  let end = -1;
  const ends = text.split(SEPARATOR).map(({ length }) => (end += length + 1));
  const cursors = [0, ...ends.map((at) => at + 1)];
  const read = (stream: number): number => {
    const letter = text.charCodeAt(cursors[stream]++);
    return letter >= DIGIT ? letter - DIGIT : (letter - PREFIX) * BASE + read(stream);
  };
  const table: number[] = [];
  while (cursors[TABLE] < end) table.push(read(TABLE));
  const streams = table.map(streamOf);
  let count = 0;
  while (cursors[CODE] < ends[CODE]) {
    const rank = read(CODE);
    const symbol = table[rank];
    const stream = streams[rank];
    if (symbol >= VECTOR) bytes[count++] = SIMD_PREFIX;
    bytes[count++] = symbol;
    if (symbol >= VECTOR + 128) bytes[count++] = 1;
    for (let left = OPERAND_BYTES[stream]; left > 0 && cursors[stream] < ends[stream]; left--)
      bytes[count++] = stream <= SETS ? moveToFront(recent, read(stream)) : read(stream);
  }
  return bytes.subarray(0, count);
}
