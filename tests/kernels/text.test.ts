import { expect, test } from 'vitest';
import { bytesToText, textToBytes } from '../../kernels/text.js';

const LOCAL_GET = 0x20;
const everyPair = Array.from({ length: 2 * 65536 }, (_, i) => (i % 2 ? i >> 1 : i >> 9) & 255);

test.each([
  ['nothing', []],
  ['every pair of bytes', everyPair],
  [
    'every SIMD opcode',
    everyPair.slice(0, 512).flatMap((_, i) => [0xfd, i >> 1, i % 2, ...everyPair.slice(i, i + 16)]),
  ],
  ['a SIMD prefix at the end', [0xfd, 0x80, 0xfd]],
  ['an opcode that lacks its operand', [1, LOCAL_GET, 7, LOCAL_GET]],
])('inlined as printable ASCII, %s comes back the same', (_, bytes) => {
  const text = bytesToText(Uint8Array.from(bytes));
  expect(text).toMatch(/^[ -~]*$/);
  expect(Array.from(textToBytes(text))).toEqual(bytes);
});
