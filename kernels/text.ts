/** The kernels' binary as plain ASCII, for inlining, laid out so that it compresses well. */

const BASE = 80;
const DIGIT = 40;
const PREFIX = 35;
const SEPARATOR = ' ';

/** The opcodes `local.get`, `local.set` and `local.tee`. */
const takesLocal = (byte: number): boolean => byte >= 0x20 && byte <= 0x22;

function moveToFront(recent: number[], rank: number): number {
  const value = recent[rank];
  for (let i = rank; i > 0; i--) recent[i] = recent[i - 1];
  return (recent[0] = value);
}

const allBytes = (): number[] => Array.from({ length: 256 }, (_, byte) => byte);

/** A small byte is one character, and any other has one more before it. Base64 would hide repeats from gzip. */
const lettersOf = (byte: number): string =>
  (byte < BASE ? '' : String.fromCharCode(PREFIX + Math.floor(byte / BASE))) +
  String.fromCharCode(DIGIT + (byte % BASE));

/**
 * Copies of one piece of code differ mostly in the indices of their locals. So those go into a stream of their own, as
 * move-to-front ranks, which saves a seventh of the download. A data byte that looks like such an opcode does no harm.
 * The other bytes are written as their ranks by frequency, so that the common ones take one character.
 */
export function bytesToText(bytes: Uint8Array): string {
  const recent = allBytes();
  const counts = new Uint32Array(256);
  const code: number[] = [];
  const locals: number[] = [];
  for (let i = 0; i < bytes.length; i++) {
    code.push(bytes[i]);
    counts[bytes[i]]++;
    if (!takesLocal(bytes[i]) || ++i === bytes.length) continue;
    const rank = recent.indexOf(bytes[i]);
    moveToFront(recent, rank);
    locals.push(rank);
  }
  const byFrequency = allBytes().sort((a, b) => counts[b] - counts[a]);
  return [[...byFrequency, ...code.map((byte) => byFrequency.indexOf(byte))], locals]
    .map((stream) => stream.map(lettersOf).join(''))
    .join(SEPARATOR);
}

export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  const recent = allBytes();
  const end = text.indexOf(SEPARATOR);
  const cursors = [0, end + 1];
  const read = (stream: number): number => {
    const letter = text.charCodeAt(cursors[stream]++);
    return letter >= DIGIT ? letter - DIGIT : (letter - PREFIX) * BASE + read(stream);
  };
  const byFrequency = allBytes().map(() => read(0));
  let count = 0;
  while (cursors[0] < end) {
    const byte = (bytes[count++] = byFrequency[read(0)]);
    if (takesLocal(byte) && cursors[1] < text.length) bytes[count++] = moveToFront(recent, read(1));
  }
  return bytes.subarray(0, count);
}
