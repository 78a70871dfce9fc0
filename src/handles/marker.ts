/** A frame that rides a body. It holds only its place on that body, so the simulation spends nothing on it. */
import { multiplyRotations } from '../../components/math/quaternion.js';
import type { Quadruple } from '../../components/math/quaternion.js';
import { fitRigidly } from '../../components/math/rigid-fit.js';
import { plus } from '../../components/math/vector.js';
import { blend, originOf, vectorsOf } from '../../systems/bodies/columns.js';
import { cornerOf, findCell } from '../../systems/bodies/places.js';
import type { Place } from '../../systems/bodies/places.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { BillowError } from '../errors.js';
import type { Body, Marker } from '../types/body.js';
import type { Point, Rotation } from '../types/geometry.js';
import { pointAt } from './handle.js';

/** Brings the body's record up to date, and with `drawn` its drawn positions too. */
type Look = (member: string, drawn: boolean) => [state: State, body: BodyState, call: string];

export class MarkerHandle implements Marker {
  #body: Pick<Body, 'alive'> | undefined;
  readonly #look: Look;
  readonly #place: Place;
  #cell = 0;
  /** Undoes the rotation that its triangle had when it was added. */
  readonly #offset: Quadruple = [0, 0, 0, 1];

  constructor(body: Pick<Body, 'alive'>, look: Look, place: Place) {
    this.#body = body;
    this.#look = look;
    this.#place = place;
    const { x, y, z, w } = this.rotation;
    this.#offset = [-x, -y, -z, w];
  }

  get alive(): boolean {
    if (!this.#body?.alive) return false;
    const [state, body] = this.#look('alive', false);
    return (this.#cell = findCell(state, body, this.#place.source, this.#cell)) >= 0;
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
    this.#body = undefined;
  }

  #read(member: string, drawn: boolean): [State, BodyState, positions: Float32Array, particles: number[]] {
    if (!this.alive)
      throw new BillowError('removed', `marker.${member}: this marker, or what it rode on, has been removed`);
    const [state, body] = this.#look(member, drawn);
    const { particles, render } = body.record;
    const positions = state.heap.f32.subarray((drawn ? render.positions : particles.position) >>> 2);
    return [state, body, positions, this.#place.corners.map((k) => cornerOf(state, body, this.#cell, k))];
  }

  #position(member: string, drawn: boolean): Point {
    const [state, body, positions, particles] = this.#read(member, drawn);
    const weights = this.#place.corners.map((k) => this.#place.weights[k]);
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
    const [x, y, z, w] = multiplyRotations(rotation, this.#offset);
    return { x, y, z, w };
  }
}
