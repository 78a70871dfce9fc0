/**
 * Bytes as plain ASCII, for inlining the kernels. A small byte is one character, and any other has one more before it.
 * Base64 spreads a byte over two characters, which hides repeats from gzip and costs a third more to download.
 */
const BASE = 80;
const DIGIT = 40;
const PREFIX = 35;

export function bytesToText(bytes: Uint8Array): string {
  const letters = (byte: number): string =>
    (byte < BASE ? '' : String.fromCharCode(PREFIX + Math.floor(byte / BASE))) +
    String.fromCharCode(DIGIT + (byte % BASE));
  return Array.from(bytes, letters).join('');
}

export function textToBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    bytes[count++] = code >= DIGIT ? code - DIGIT : (code - PREFIX) * BASE + text.charCodeAt(++i) - DIGIT;
  }
  return bytes.subarray(0, count);
}
