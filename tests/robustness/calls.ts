/** Random sequences of every public call, as plain data, and a game that plays them. */
import { query, removeEntity } from 'bitecs';
import fc from 'fast-check';
import { inside } from '../../src/handles/handle.js';
import { alternatingWind, BillowError, createSimulation } from '../../src/index.js';
import type { Marker, Simulation } from '../../src/index.js';
import { all, between, both, definitions, index, some } from './definitions.js';
import { meshOf } from './meshes.js';

export type Call = [name: string, ...values: any[]];

/** `npm run soak` sets these: so many times the cases, from another seed, for at most so long a property. */
export function runs(count: number) {
  const { SOAK_SEED = 7, SOAK_TIMES = 1, SOAK_SECONDS } = process.env;
  const limit = SOAK_SECONDS ? { interruptAfterTimeLimit: 1000 * Number(SOAK_SECONDS) } : {};
  return { seed: Number(SOAK_SEED), numRuns: count * Number(SOAK_TIMES), ...limit };
}

export function calls(wild: boolean, most: number = 25) {
  const random = definitions(wild);
  const { point, rotation, velocity, number, vector } = random;
  const call = (weight, name, ...values) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...values) });
  const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
  const blowing = fc.oneof(velocity, all({ velocity, period: number([0.1, 2], [1e-3, 1e9]) }));
  const particles = fc.array(index, { maxLength: 4 });
  const distance = fc.oneof(fc.constant(0), number([0, 0.3], [0, Infinity]));
  const duration = number([0.02, 1], [1e-6, 1e9]);
  const adding = [
    call(4, 'addCloth', random.clothDef),
    call(2, 'addSoftBody', random.softBodyDef),
    call(2, 'addRope', random.ropeDef),
    call(3, 'addCollider', both(random.shape, random.collider)),
    call(1, 'addAnchor', random.pose),
    call(1, 'addWind', both(random.wind, all({ velocity: blowing }))),
  ];
  const any = fc.oneof(
    ...adding,
    call(12, 'step', fc.constantFrom(1, 1, 2, 3, 8)),
    call(3, 'advance', between(0, 0.05)),
    call(1, 'advance', fc.constantFrom(0.3, 1e300)),
    call(1, 'settle', between(0, 0.1), maybe(index)),
    call(1, 'doze'),
    call(1, 'set', random.settings),
    call(3, 'cut', index, fc.tuple(point, point, point)),
    call(2, 'stroke', point),
    call(1, 'raycast', point, vector(1, 1e9), some({ mask: fc.nat(3), maxDistance: distance })),
    call(1, 'save'),
    call(1, 'load', index),
    call(2, 'setBody', index, random.cloth, random.softBody, random.rope),
    call(2, 'impulse', index, vector(0.5, 1e9), maybe(all({ point, radius: random.length }))),
    call(1, 'spin', index, vector(0.1, 1e9)),
    call(1, 'addMarker', index, point),
    call(1, 'teleportBody', index, point, maybe(rotation)),
    call(1, 'place', index, number([0, 2], [0, 1e6], true), point),
    call(1, 'force', index, vector(1, 1e30)),
    call(3, 'pin', index, particles, maybe(index)),
    call(5, 'attach', index, index, point, maybe(point), random.attachment),
    call(4, 'setLength', index, number([0.01, 4], [1e-3, 30]), fc.constantFrom('first', 'last')),
    call(1, 'setAttachment', index, random.attachment),
    call(1, 'unpin', index, maybe(particles)),
    call(1, 'reset', index),
    call(1, 'removePiece', index, index),
    call(1, 'removeElement', index, fc.constantFrom('Particle', 'Spring', 'Tetrahedron'), index),
    call(3, 'moveTo', index, point, maybe(rotation)),
    call(1, 'track', index, point, maybe(rotation)),
    call(2, 'setSkin', index, maybe(index), some({ maxDistance: distance, backstop: distance })),
    call(2, 'moveSkinTo', index, point, maybe(vector(1, 1e9))),
    call(1, 'teleport', index, point, maybe(rotation)),
    call(1, 'setCollider', index, fc.oneof(random.shape, random.collider)),
    call(1, 'setWind', index, both(random.wind, some({ velocity: blowing }))),
    call(
      1,
      'gust',
      index,
      both(
        all({ velocity, duration, delay: number([0, 0.1], [0, 1e9]) }),
        some({ from: point, frontSpeed: number([1, 20], [1e-3, Infinity]) }),
      ),
    ),
    call(
      1,
      'blast',
      all({ center: point, radius: random.length, speed: number([-30, 30], [0, 1e4], true), duration }),
    ),
    call(1, 'cancelGust', index),
    call(1, 'remove', index, fc.boolean()),
  );
  return {
    settings: random.settings,
    setUp: fc.array(fc.oneof(...adding), { minLength: 1, maxLength: 5 }) as fc.Arbitrary<Call[]>,
    play: fc.array(any, { maxLength: most, size: 'max' }) as fc.Arbitrary<Call[]>,
  };
}

const pick = <T>(list: ArrayLike<T>, i: number): T | undefined => list[i % list.length];
const halves =
  ([left, right]) =>
  ({ x }) =>
    x < 0 ? left : right;
const built = (def) => ({
  ...def,
  ...(def.mesh && { mesh: meshOf(def.mesh) }),
  ...(def.densityScale && { densityScale: halves(def.densityScale) }),
  ...(def.stiffnessScale && { stiffnessScale: halves(def.stiffnessScale) }),
  ...(def.velocity?.period && { velocity: alternatingWind(def.velocity) }),
});

export class Game {
  readonly simulation: Simulation;
  saves: Uint8Array[] = [];
  cancels: (() => void)[] = [];
  events: string[] = [];
  markers: Marker[] = [];
  /** The edge from which a stroke goes on. */
  blade: any[] = [
    [0, 0, -3],
    [0, 0, 3],
  ];
  readonly #anchors: any[] = [];

  constructor(settings) {
    this.simulation = createSimulation(settings);
    for (const name of ['tear', 'fault', 'break'])
      this.simulation.on(name as 'tear', ({ point }) => this.events.push(`${name} ${Object.values(point)}`));
  }

  get anchors() {
    return this.#anchors.filter((anchor) => anchor.alive);
  }

  /** Returns whether the call was accepted. Random settings can contradict one another, as a capsule's may. */
  play([name, ...values]: Call): boolean {
    try {
      this.#moves()[name](...values);
      return true;
    } catch (error) {
      if (error instanceof BillowError && ['invalid-value', 'invalid-mesh', 'unstable'].includes(error.code))
        return false;
      throw error;
    }
  }

  #entities(body, component: string): number[] {
    const { elements, components } = this.simulation;
    const own = components[component];
    return [...query(elements, [own])]
      .filter((entity) => own.body[entity] === body.entity)
      .sort((a, b) => a - b);
  }

  /** The order of ids is no part of the state, so an element is chosen by what it joins. */
  #removeElement(body, component: string, i: number) {
    const { Spring, Tetrahedron } = this.simulation.components as any;
    const key = (e) =>
      component === 'Spring'
        ? `${Spring.ends.subarray(2 * e, 2 * e + 2)} ${Spring.family[e]}`
        : `${component === 'Particle' || Tetrahedron.corners.subarray(4 * e, 4 * e + 4)}`;
    // Reading the body takes away what hung on an earlier removal, so that a game that looks picks the same element.
    if (component !== 'Particle') body.triangles();
    const entities = this.#entities(body, component);
    if (entities.length === 0) return;
    const chosen = pick(entities.map(key).sort(), i);
    const targets =
      component === 'Particle' ? [pick(entities, i)!] : entities.filter((e) => key(e) === chosen);
    for (const entity of targets) removeEntity(this.simulation.elements, entity);
  }

  #moves(): Record<string, (...values: any[]) => unknown> {
    const { simulation } = this;
    const on =
      (list, act) =>
      (i, ...values) =>
        list.length > 0 && act(pick(list, i), ...values);
    const { bodies, colliders, winds, attachments } = simulation;
    const anchors = [...this.anchors, ...colliders];
    const chosen = (body, list) => ({ particles: list.map((i) => i % body.particleCount) });
    const step = (count) => Array.from({ length: count }, () => simulation.step());
    return {
      addCloth: (def) => simulation.addCloth(built(def)),
      addSoftBody: (def) => simulation.addSoftBody(built(def)),
      addRope: (def) => simulation.addRope(built(def)),
      addCollider: (def) => simulation.addCollider(built(def)),
      addAnchor: (def) => this.#anchors.push(simulation.addAnchor(def)),
      addWind: (def) => simulation.addWind(built(def)),
      step,
      advance: (seconds) => simulation.advance(seconds),
      settle: (seconds, i) =>
        simulation.settle({
          seconds: Math.min(seconds, 8 / simulation.settings.tickRate),
          bodies: i === undefined ? i : bodies.slice(i % 3),
        }),
      doze: () => step(simulation.settings.substeps * simulation.settings.iterations > 20 ? 1 : 70),
      set: (def) => simulation.set(def),
      cut: on(bodies, (body, corners) => {
        const middle = body.positions().subarray(3 * (body.particleCount >> 1));
        const [a, b, c] = corners.map((corner) => corner.map((part, k) => middle[k] + 3 * part));
        this.blade = [a, c];
        simulation.cut(a, b, c);
      }),
      stroke: (shift) => {
        const [eye, last] = this.blade;
        this.blade = [eye, last.map((part, k) => part + shift[k])];
        this.events.push(`cut ${simulation.cut(eye, last, this.blade[1]).length}`);
      },
      raycast: (origin, direction, filter) =>
        this.events.push(`hit ${simulation.raycast(origin, direction, filter)?.distance}`),
      save: () => this.saves.push(simulation.snapshot({ standalone: this.saves.length % 2 === 1 })),
      load: on(this.saves, (bytes) => simulation.restore(bytes)),
      setBody: on(bodies, (body, cloth, softBody, rope) => body.set({ cloth, softBody, rope }[body.kind])),
      impulse: on(bodies, (body, impulse, at) => body.applyImpulse(impulse, at)),
      spin: on(bodies, (body, impulse) =>
        body.applyAngularImpulse(impulse.map((part) => part * Math.min(1, body.mass))),
      ),
      addMarker: on(bodies, (body, point) => this.markers.push(body.addMarker(point))),
      teleportBody: on(bodies, (body, position, rotation) => body.teleport(position, rotation)),
      place: on(bodies, (body, scale, shift) =>
        body.setPositions(body.positions().map((part, i) => part * (i % 3 === 1 ? scale : 1) + shift[i % 3])),
      ),
      force: on(bodies, (body, force) => {
        for (const entity of this.#entities(body, 'Particle').slice(0, 3))
          simulation.components.Particle.force.set(force, 4 * entity);
      }),
      pin: on(bodies, (body, list, anchor) => body.pin(chosen(body, list), pick(anchors, anchor))),
      attach: on([...bodies, ...anchors], (to, other, point, far, def) =>
        simulation.attach({
          ...def,
          a: { to, point },
          b: { to: pick([...anchors, ...bodies], other), point: far ?? point },
        }),
      ),
      setLength: on(
        bodies.filter(({ kind }) => kind === 'rope'),
        // A tiny rope would become so many particles that the test is slow.
        (rope, length, end) => rope.setLength(Math.max(1e-3, Math.min(length, 5 * rope.length)), end),
      ),
      setAttachment: on(attachments, (attachment, def) => attachment.set(def)),
      unpin: on(bodies, (body, list) => body.unpin(list && chosen(body, list))),
      reset: on(bodies, (body) => body.reset()),
      removePiece: on(bodies, (body, particle) => body.removePiece(particle % body.particleCount)),
      removeElement: on(bodies, (body, component, i) => this.#removeElement(body, component, i)),
      moveTo: on(anchors, (anchor, position, rotation) => anchor.moveTo(position, rotation)),
      track: on(anchors, (anchor, position, rotation) => anchor.track(position, rotation)),
      setSkin: on(bodies, (body, anchor, def) =>
        body.setSkin(anchor === undefined ? null : { ...def, anchor: pick(anchors, anchor) }),
      ),
      moveSkinTo: on(bodies, (body, shift, normal) => {
        const { vertices } = body[inside]('mesh')[1].topology.mesh;
        body.moveSkinTo(
          vertices.map((part, i) => part + shift[i % 3]),
          normal && vertices.map((_, i) => normal[i % 3]),
        );
      }),
      teleport: on(anchors, (anchor, position, rotation) => anchor.teleport(position, rotation)),
      setCollider: on(colliders, (collider, def) => collider.set(built(def))),
      setWind: on(winds, (wind, def) => wind.set(built(def))),
      gust: on(winds, (wind, def) => this.cancels.push(wind.gust(def))),
      blast: (def) => simulation.blast(def),
      cancelGust: on(this.cancels, (cancel) => cancel()),
      remove: on([...bodies, ...anchors, ...winds, ...attachments], (handle, byEntity) =>
        byEntity ? removeEntity(simulation.world, handle.entity) : handle.remove(),
      ),
    };
  }
}
