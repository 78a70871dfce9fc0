/** What the benchmark needs of an engine. */
import type { Scene } from '../scene.js';

/** An engine's own switches, such as tethers. */
export type Variant = Record<string, number | boolean | string>;

export interface Setting<Switches extends Variant = Variant> {
  /** A tick is cut into this many. More are more accurate, and slower. */
  substeps: number;
  variant: Switches;
}

export interface Run {
  /** One tick, and the copying out of what a renderer needs. */
  tick(): void;
  /** x, y, z of each particle after the last tick, one array a body. */
  positions: Float32Array[];
  dispose(): void;
}

export interface Engine<Switches extends Variant = Variant> {
  /** The switches worth trying on this scene, likeliest first. None means that it cannot run the scene. */
  variants(scene: Scene): Switches[];
  start(scene: Scene, setting: Setting<Switches>): Run;
}

export function emptyPositions({ bodies }: Scene): Float32Array[] {
  return bodies.map(({ positions }) => new Float32Array(positions.length));
}

export const isPinned = ({ bodies }: Scene): boolean => bodies.some(({ pins }) => pins.length > 0);

/** Where a body's particles lie in an engine's heap, in floats, given the address in bytes of each. */
export function layoutOf(addressOf: (particle: number) => number): { first: number; stride: number } {
  return { first: addressOf(0) / 4, stride: (addressOf(1) - addressOf(0)) / 4 };
}

/** Reads positions straight from an engine's heap, which is far cheaper than its bindings. */
export function copyFromHeap(
  heap: Float32Array,
  { first, stride }: ReturnType<typeof layoutOf>,
  out: Float32Array,
): void {
  for (let from = first, to = 0; to < out.length; from += stride, to += 3) {
    out[to] = heap[from];
    out[to + 1] = heap[from + 1];
    out[to + 2] = heap[from + 2];
  }
}

export function describeSetting({ substeps, variant }: Setting): string {
  const switches = Object.entries(variant).map(([name, value]) =>
    typeof value === 'boolean' ? `${value ? '' : 'no '}${name}` : `${name} ${value}`,
  );
  return [`${substeps} substep${substeps === 1 ? '' : 's'}`, ...switches].join(', ');
}
