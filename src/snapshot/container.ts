/** A snapshot's bytes: a header, and then named lists of numbers. docs/snapshot-format.md has the layout. */
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';

/** Raise it when a release stores something that the ones before it would lose or misread. */
const VERSION = 3;

const MAGIC = 'BILLOW\r\n';
const HEADER = { version: 8, length: 12, checksum: 16, versionCopy: 20, bytes: 24 } as const;
const ENTRY = { owner: 0, count: 4, type: 8, nameLength: 9, name: 10 } as const;
const TYPES = [Uint8Array, Uint32Array, Float32Array, Float64Array] as const;
/** The checksum takes this many bytes at a step, and a snapshot passes through the heap in this many at a time. */
const BLOCK = 64;
const CHUNK = 16384;

export type List = Uint8Array | Uint32Array | Float32Array | Float64Array;
/** The lists of one owner, by name. */
export type Lists = Map<string, List>;

const padded = (bytes: number, multiple: number = 8): number => Math.ceil(bytes / multiple) * multiple;

export function refuse(reason: string): never {
  throw new BillowError('invalid-snapshot', `restore: ${reason}`);
}

/** Refuses the snapshot unless `holds` is true. */
export function requireValid(holds: unknown, what: string): asserts holds {
  if (!holds) refuse(`the snapshot is corrupt: ${what}`);
}

function checksum({ heap, kernels }: State, bytes: Uint8Array): number {
  const sums = heap.allocate(BLOCK + CHUNK);
  heap.u32.fill(1, sums >>> 2, (sums + BLOCK) >>> 2);
  for (let at = HEADER.bytes; at < bytes.length; at += CHUNK) {
    const chunk = bytes.subarray(at, at + CHUNK);
    const size = padded(chunk.length, BLOCK);
    heap.u8.set(chunk, sums + BLOCK);
    heap.u8.fill(0, sums + BLOCK + chunk.length, sums + BLOCK + size);
    kernels.checksumBlocks(sums, sums + BLOCK, size / BLOCK);
  }
  const lanes = heap.u32.subarray(sums >>> 2, (sums + BLOCK) >>> 2);
  const sum = lanes.reduce((total, lane) => Math.imul(total ^ lane, 0x9e3779b1), 0);
  heap.free(sums);
  return sum >>> 0;
}

export const statedChecksum = (bytes: Uint8Array): number =>
  new DataView(bytes.buffer, bytes.byteOffset).getUint32(HEADER.checksum, true);

function writeText(bytes: Uint8Array, at: number, text: string): void {
  for (let i = 0; i < text.length; i++) bytes[at + i] = text.charCodeAt(i);
}

function readText(bytes: Uint8Array, at: number, length: number): string {
  return String.fromCharCode.apply(null, bytes.subarray(at, at + length) as unknown as number[]);
}

/** `owners[0]` is the simulation, and the rest are its entities. The lists may be views of the heap. */
export function encode(state: State, owners: readonly Lists[]): Uint8Array {
  let length: number = HEADER.bytes;
  for (const lists of owners) {
    for (const [name, list] of lists) length += padded(ENTRY.name + name.length) + padded(list.byteLength);
  }
  const bytes = new Uint8Array(length);
  const view = new DataView(bytes.buffer);
  let at: number = HEADER.bytes;
  owners.forEach((lists, owner) => {
    for (const [name, list] of lists) {
      const type = TYPES.findIndex((Type) => list instanceof Type);
      view.setUint32(at + ENTRY.owner, owner, true);
      view.setUint32(at + ENTRY.count, list.length, true);
      bytes[at + ENTRY.type] = type;
      bytes[at + ENTRY.nameLength] = name.length;
      writeText(bytes, at + ENTRY.name, name);
      at += padded(ENTRY.name + name.length);
      new TYPES[type](bytes.buffer, at, list.length).set(list);
      at += padded(list.byteLength);
    }
  });
  writeText(bytes, 0, MAGIC);
  view.setUint32(HEADER.version, VERSION, true);
  view.setUint32(HEADER.versionCopy, VERSION, true);
  view.setUint32(HEADER.length, length, true);
  view.setUint32(HEADER.checksum, checksum(state, bytes), true);
  return bytes;
}

function checkHeader(state: State, bytes: Uint8Array, view: DataView): void {
  if (!MAGIC.startsWith(readText(bytes, 0, Math.min(MAGIC.length, bytes.length))))
    refuse('these bytes are not a Billow snapshot, or its start is corrupt');
  if (bytes.length < HEADER.bytes) refuse(`the snapshot is truncated: it has only ${bytes.length} bytes`);
  const version = view.getUint32(HEADER.version, true);
  if (version > VERSION)
    refuse(`the snapshot is of version ${version}, from a newer release; this one reads up to ${VERSION}`);
  const length = view.getUint32(HEADER.length, true);
  if (bytes.length < length)
    refuse(`the snapshot is truncated: it has ${bytes.length} of its ${length} bytes`);
  requireValid(bytes.length === length, `it has ${bytes.length} bytes, and says that it has ${length}`);
  const copy = view.getUint32(HEADER.versionCopy, true);
  requireValid(version > 0 && copy === (version < 3 ? 0 : version), 'its header is damaged');
  requireValid(statedChecksum(bytes) === checksum(state, bytes), 'its checksum does not match');
}

/** The lists by owner, as views of the bytes. `rename` gives the present name of a list of an older version. */
export function decode(
  state: State,
  given: Uint8Array,
  rename: (name: string) => string,
): Map<number, Lists> {
  // Views of doubles need alignment, and memory that is shared could change between the check and the use.
  const inPlace = given.byteOffset % 8 === 0 && given.buffer instanceof ArrayBuffer;
  const bytes = inPlace || given.length === 0 ? given : new Uint8Array(given);
  const buffer = (bytes.length > 0 ? bytes.buffer : new ArrayBuffer(0)) as ArrayBuffer;
  const view = new DataView(buffer, bytes.length && bytes.byteOffset, bytes.length);
  checkHeader(state, bytes, view);

  const isOld = view.getUint32(HEADER.version, true) < VERSION;
  const owners = new Map<number, Lists>();
  for (let at: number = HEADER.bytes; at < bytes.length;) {
    requireValid(at + ENTRY.name <= bytes.length, 'an entry runs past the end');
    const owner = view.getUint32(at + ENTRY.owner, true);
    const count = view.getUint32(at + ENTRY.count, true);
    const Type = TYPES[bytes[at + ENTRY.type]];
    requireValid(Type, 'an entry is of no known type');
    const nameLength = bytes[at + ENTRY.nameLength];
    const data = at + padded(ENTRY.name + nameLength);
    const end = data + padded(count * Type.BYTES_PER_ELEMENT);
    requireValid(end <= bytes.length, 'an entry runs past the end');
    const stored = readText(bytes, at + ENTRY.name, nameLength);
    const name = isOld ? rename(stored) : stored;
    const lists = owners.get(owner) ?? new Map<string, List>();
    requireValid(!lists.has(name), 'an entry appears twice');
    owners.set(owner, lists.set(name, new Type(buffer, bytes.byteOffset + data, count)));
    at = end;
  }
  return owners;
}
