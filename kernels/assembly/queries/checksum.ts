/** The checksum of a snapshot, which docs/snapshot-format.md spells out. */
import { List } from '../memory';

/** Each step is one to one in both the sum and the word, so a change to any one word always shows. */
// @inline
function stir(sum: v128, words: v128): v128 {
  const product = i32x4.mul(v128.xor(sum, words), i32x4.splat(0x9e3779b1));
  return v128.xor(product, i32x4.shr_u(product, 15));
}

/** Stirs `blocks` of 16 words into the 16 running sums: four chains side by side hide the multiplier's latency. */
export function checksumBlocks(sums: List<v128>, words: List<v128>, blocks: u32): void {
  let a = sums[0];
  let b = sums[1];
  let c = sums[2];
  let d = sums[3];
  for (let i: u32 = 0; i < 4 * blocks; i += 4) {
    a = stir(a, words[i]);
    b = stir(b, words[i + 1]);
    c = stir(c, words[i + 2]);
    d = stir(d, words[i + 3]);
  }
  sums[0] = a;
  sums[1] = b;
  sums[2] = c;
  sums[3] = d;
}
