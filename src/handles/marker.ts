/** A frame that rides a body. It holds only its place on that body, so the simulation spends nothing on it. */
import { multiplyRotations } from '../../components/math/quaternion.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import { fitRigidly } from '../../components/math/rigid-fit.js';
import { plus } from '../../components/math/vector.js';
import { blend, originOf, vectorsOf } from '../../systems/bodies/columns.js';
import { cornerOf, locatePlace } from '../../systems/bodies/places.js';
import type { Place } from '../../systems/bodies/places.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';
import type { Marker } from '../types/body.js';
import type { Point, Rotation } from '../types/geometry.js';
import { inside, pointAt } from './handle.js';
import type { Handle } from './handle.js';

/** The key of a body's method that brings its record up to date, and with `drawn` its drawn positions too. */
export const look = Symbol('look');

type MarkedBody = Handle<BodyState> & {
  [look](member: string, drawn: boolean): [state: State, body: BodyState, call: string];
};

/** Where a marker is on its body. */
export interface Mount extends Place {
  /** Undoes the rotation that its triangle had when it was added. */
  readonly offset: Quadruple;
}

/** A body's markers are numbered in the order in which they were added. */
interface Markers {
  count: number;
  readonly live: Map<number, MarkerHandle>;
}

/** By the body's handle, so that they outlast a removal which a restore undoes. */
const MARKERS = new WeakMap<MarkedBody, Markers>();

export function markersOf(body: MarkedBody): Markers {
  if (!MARKERS.has(body)) MARKERS.set(body, { count: 0, live: new Map() });
  return MARKERS.get(body) as Markers;
}

/** Its name in `restoreRegistry.handles`. */
export const markerKey = ({ serial }: BodyState, number: number): string => `marker ${serial} ${number}`;

export function addMarker(body: MarkedBody, place: Place): Marker {
  const markers = markersOf(body);
  const marker = new MarkerHandle(body, markers.count, { ...place, offset: [0, 0, 0, 1] });
  markers.live.set(markers.count++, marker);
  const { x, y, z, w } = marker.rotation;
  marker[inside] = { ...place, offset: [-x, -y, -z, w] };
  return marker;
}

export class MarkerHandle implements Marker {
  [inside]: Mount;
  readonly #body: MarkedBody;
  readonly #number: number;
  /** Its current cell, and its weights in that, as `alive` last found them. */
  #cell = 0;
  #weights: number[] = [];

  constructor(body: MarkedBody, number: number, mount: Mount) {
    this.#body = body;
    this.#number = number;
    this[inside] = mount;
    const [state, entity] = body[inside]('addMarker');
    state.restoreRegistry.handles.set(markerKey(entity, number), this);
  }

  get [Symbol.toStringTag](): string {
    return 'marker';
  }

  get alive(): boolean {
    if (!this.#body.alive || !markersOf(this.#body).live.has(this.#number)) return false;
    const [state, body] = this.#body[look]('alive', false);
    this.#weights = [...this[inside].weights];
    return (this.#cell = locatePlace(state, body, this[inside].source, this.#weights, this.#cell)) >= 0;
  }

  get position(): Point {
    return this.#position('position', false);
  }
  get rotation(): Rotation {
    return this.#rotation('rotation', false);
  }
  get drawnPosition(): Point {
    return this.#position('drawnPosition', true);
  }
  get drawnRotation(): Rotation {
    return this.#rotation('drawnRotation', true);
  }

  remove(): void {
    markersOf(this.#body).live.delete(this.#number);
  }

  #read(member: string, drawn: boolean): [State, BodyState, positions: Float32Array, particles: number[]] {
    if (!this.alive)
      throw new BillowError('removed', `marker.${member}: this marker, or what it rode on, has been removed`);
    const [state, body] = this.#body[look](member, drawn);
    const { particles, render } = body.record;
    const positions = state.heap.f32.subarray((drawn ? render.positions : particles.position) >>> 2);
    return [state, body, positions, this[inside].corners.map((k) => cornerOf(state, body, this.#cell, k))];
  }

  #position(member: string, drawn: boolean): Point {
    const [state, body, positions, particles] = this.#read(member, drawn);
    const weights = this[inside].corners.map((k) => this.#weights[k]);
    return pointAt(plus(originOf(state, body), blend(positions, particles, weights)));
  }

  #rotation(member: string, drawn: boolean): Rotation {
    const [state, body, positions, particles] = this.#read(member, drawn);
    const gather = (vectors: Float32Array): Float32Array =>
      new Float32Array(4 * particles.length).map((_, i) => vectors[4 * particles[i >> 2] + (i & 3)]);
    const { rotation } = fitRigidly(
      gather(vectorsOf(state, body, 'rest')),
      gather(positions),
      particles.map(() => 1),
    );
    const [x, y, z, w] = multiplyRotations(rotation, this[inside].offset);
    return { x, y, z, w };
  }
}
