/** The large meshes and height fields that colliders have been given. A snapshot holds only their hashes. */
import type { ColliderGeometry } from '../collider.js';
import { WeakValues } from './weak-values.js';

/** Geometry of more bytes than this is large. */
const LARGE = 256 * 1024;
/** So many bytes of what no collider has any longer are kept, in case a snapshot from another simulation refers to it. */
const RETIRED = 64 * 1024 * 1024;

const partsOf = ({ mesh, heights }: ColliderGeometry): (Float64Array | Uint32Array)[] =>
  mesh ? [mesh.positions, mesh.indices] : heights ? [heights] : [];

const bytesOf = (geometry: ColliderGeometry): number =>
  partsOf(geometry).reduce((sum, part) => sum + part.byteLength, 0);

/** 64 bits, from two multiplicative hashes of the words. */
function hashOf(geometry: ColliderGeometry): Uint32Array {
  let [a, b] = [1, 2];
  for (const part of partsOf(geometry)) {
    const words = new Int32Array(part.buffer);
    a ^= words.length;
    for (let i = 0; i < words.length; i++) {
      a = Math.imul(a ^ words[i], 0x9e3779b1);
      a ^= a >>> 15;
      b = Math.imul(b + words[i], 0x85ebca6b);
      b ^= b >>> 13;
    }
  }
  return Uint32Array.of(a, b);
}

export class Geometries {
  /** Each is hashed once, when it is first needed. */
  private readonly hashes = new WeakMap<object, Uint32Array>();
  /** What snapshots have named, by hash. Only the snapshots hold it, each by its buffer. */
  private readonly kept = new WeakValues<string, ColliderGeometry>();
  private readonly holders = new WeakMap<ArrayBufferLike, ColliderGeometry[]>();
  private readonly retired: ColliderGeometry[] = [];

  /** Call it when a collider loses this geometry. */
  retire({ mesh, heights }: ColliderGeometry): void {
    const { retired } = this;
    if (bytesOf({ mesh, heights }) <= LARGE) return;
    retired.push({ mesh, heights });
    while (retired.reduce((sum, geometry) => sum + bytesOf(geometry), 0) > RETIRED) retired.shift();
  }

  /** Keeps those of these geometries that are large for as long as the game keeps a snapshot. */
  keep(snapshot: Uint8Array, geometries: readonly ColliderGeometry[]): void {
    const held: ColliderGeometry[] = [];
    for (const geometry of geometries) {
      const key = this.hashIfLarge(geometry)?.join();
      if (!key) continue;
      const kept = this.kept.get(key) ?? { mesh: geometry.mesh, heights: geometry.heights };
      this.kept.set(key, kept);
      held.push(kept);
    }
    this.holders.set(snapshot.buffer, held);
  }

  /** The first of the `candidates` that has this hash, or else any geometry that does. */
  find(hash: Uint32Array, candidates: readonly ColliderGeometry[]): ColliderGeometry | undefined {
    const key = hash.join();
    const matches = (geometry: ColliderGeometry): boolean => this.hashIfLarge(geometry)?.join() === key;
    return candidates.find(matches) ?? this.kept.get(key) ?? this.retired.find(matches);
  }

  hashIfLarge(geometry: ColliderGeometry): Uint32Array | undefined {
    if (bytesOf(geometry) <= LARGE) return undefined;
    const [first] = partsOf(geometry);
    if (!this.hashes.has(first)) this.hashes.set(first, hashOf(geometry));
    return this.hashes.get(first);
  }
}
