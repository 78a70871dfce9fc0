/** A second reader and writer of the format, written from docs/snapshot-format.md alone, for damaged snapshots. */

const TYPES = [Uint8Array, Uint32Array, Float32Array, Float64Array];
const padded = (bytes) => Math.ceil(bytes / 8) * 8;

export interface Entry {
  owner: number;
  name: string;
  values: Uint8Array | Uint32Array | Float32Array | Float64Array;
}

/** Makes the header's length and checksum fit the bytes. */
export function seal(bytes: Uint8Array): Uint8Array {
  const words = new Uint32Array(Math.ceil((bytes.length - 24) / 64) * 16);
  new Uint8Array(words.buffer).set(bytes.subarray(24));
  const sums = new Uint32Array(16).fill(1);
  words.forEach((word, i) => {
    const product = Math.imul(sums[i % 16] ^ word, 0x9e3779b1);
    sums[i % 16] = product ^ (product >>> 15);
  });
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  view.setUint32(12, bytes.length, true);
  view.setUint32(
    16,
    sums.reduce((total, sum) => Math.imul(total ^ sum, 0x9e3779b1), 0),
    true,
  );
  return bytes;
}

export function entriesOf(snapshot: Uint8Array): Entry[] {
  const bytes = Buffer.from(snapshot);
  const entries: Entry[] = [];
  for (let at = 24; at < bytes.length;) {
    const Type = TYPES[bytes[at + 8]];
    const data = at + padded(10 + bytes[at + 9]);
    const size = bytes.readUint32LE(at + 4) * Type.BYTES_PER_ELEMENT;
    const name = bytes.toString('ascii', at + 10, at + 10 + bytes[at + 9]);
    const values = new Type(new Uint8Array(bytes.subarray(data, data + size)).buffer);
    entries.push({ owner: bytes.readUint32LE(at), name, values });
    at = data + padded(size);
  }
  return entries;
}

export function snapshotOf(entries: Entry[], version: number = 3): Uint8Array {
  const header = Buffer.alloc(24);
  header.write('BILLOW\r\n');
  header.writeUint32LE(version, 8);
  header.writeUint32LE(version, 20);
  const parts = entries.flatMap(({ owner, name, values }) => {
    const head = Buffer.alloc(padded(10 + name.length));
    head.writeUint32LE(owner, 0);
    head.writeUint32LE(values.length, 4);
    head.set([TYPES.findIndex((Type) => values instanceof Type), name.length], 8);
    head.write(name, 10);
    const data = Buffer.alloc(padded(values.byteLength));
    data.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return [head, data];
  });
  return seal(new Uint8Array(Buffer.concat([header, ...parts])));
}
