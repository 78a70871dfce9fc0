/** Makes a body's entity, and its elements from its rest mesh. */
import { rotate } from '../../components/math/quaternion.js';
import type { Triple } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { IndexList } from '../../components/storage/index-list.js';
import { has, Has } from '../../components/tags.js';
import type { Placement, RestMesh } from '../../components/topology.js';
import { BodyRecord } from '../../kernels/generated/records.js';
import { addWorldEntity } from '../runtime/host-world.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { releaseElements, reserveParticles, writeSpring } from './elements.js';
import { leaveOutFamilies } from './families.js';
import { saveStartPositions, setOrigin } from './origin.js';
import { pinParticles } from './pins.js';

/** A tearable body keeps this share of spare particle ids, so that a tear seldom has to move them all. */
const SPARE_FOR_TEARS = 0.25;

/** Adds a body with no elements and zeroed settings. */
export function addBody(state: State, mesh: RestMesh, placement: Placement): BodyState {
  const { heap } = state;
  const record = new BodyRecord(heap, heap.allocate(BodyRecord.BYTES));
  const list = (): IndexList => new IndexList(heap, record.address);
  return addWorldEntity(state, 'body', (identity) => {
    const body: BodyState = {
      topology: {
        revision: 0,
        mesh,
        placement,
        firstParticle: 0,
        particleCount: 0,
        particleCapacity: 0,
        springs: list(),
        leftOut: 0,
        tetrahedra: list(),
        triangles: list(),
        sources: list(),
        attachedPins: new Map(),
      },

      record,
      cooking: { stale: Stale.surface, columnMoves: 0 },
      drawing: { dirty: true, packed: new Float32Array(0) },
      checked: false,
      box: new Float64Array(6),
      nearColliders: [],
      nearBodies: [],
      index: 0,
      island: undefined,
      ...identity,
    };
    state.tables.Transform.rotation[4 * body.slot + 3] = 1;

    return body;
  });
}

function particlesToReserve(body: BodyState): number {
  const spare = has(body, Has.Tearable) ? SPARE_FOR_TEARS : 0;
  return Math.ceil(body.topology.mesh.vertexOfParticle.length * (1 + spare));
}

/** Makes room for the particles that tears will add, if the body can tear. */
export function reserveForTears(state: State, body: BodyState): void {
  reserveParticles(state, body, particlesToReserve(body));
}

function buildParticles(state: State, body: BodyState): void {
  const { topology } = body;
  const { mesh, placement } = topology;
  reserveForTears(state, body);
  topology.particleCount = mesh.vertexOfParticle.length;
  const { elements } = state;
  const { Particle } = elements;
  const turned = [0, 0, 0];
  rotate(turned, placement.rotation, 0, ...mesh.center);
  setOrigin(state, body, ...(placement.position.map((part, k) => part + turned[k]) as Triple));
  Particle.rest.set(mesh.rest, 4 * topology.firstParticle);
  for (let p = 0; p < topology.particleCount; p++) {
    const entity = topology.firstParticle + p;
    rotate(turned, placement.rotation, 0, mesh.rest[4 * p], mesh.rest[4 * p + 1], mesh.rest[4 * p + 2]);
    Particle.position.set(turned, 4 * entity);
    Particle.velocity.set(placement.velocity, 4 * entity);
    Particle.source[entity] = p;
    elements.add(entity, Particle, body.id);
  }
  saveStartPositions(state, body);
}

/** Gives a body the elements it was created with, in place of any that it has. */
export function buildElements(state: State, body: BodyState): void {
  const { topology } = body;
  const { mesh } = topology;
  const { elements } = state;
  releaseElements(state, body);
  const { ends, families, weights } = mesh.springs;
  const tetrahedronCount = has(body, Has.SoftBody) ? mesh.sources.length : 0;
  elements.expect(particlesToReserve(body) + families.length + tetrahedronCount);
  leaveOutFamilies(state, body);
  buildParticles(state, body);

  const run = (count: number): Uint32Array => {
    const first = count > 0 ? elements.reserve(count) : 0;
    return new Uint32Array(count).map((_, i) => first + i);
  };
  // The lists get their room first, so that no entity is left unlisted should the memory run out.
  for (const [list, count] of [
    [topology.springs, families.length],
    [topology.tetrahedra, tetrahedronCount],
  ] as const)
    list.reserve(count);
  const springs = run(families.length);
  springs.forEach((entity, i) =>
    writeSpring(state, body, entity, ends[2 * i], ends[2 * i + 1], families[i], weights[i]),
  );
  topology.springs.assign(springs);

  const tetrahedra = run(tetrahedronCount);
  if (tetrahedronCount > 0) elements.Tetrahedron.corners.set(mesh.cells, 4 * tetrahedra[0]);
  for (const entity of tetrahedra) elements.add(entity, elements.Tetrahedron, body.id);
  topology.tetrahedra.assign(tetrahedra);
  topology.triangles.assign(has(body, Has.Cloth) ? mesh.cells : []);
  topology.sources.assign(mesh.sources);
  pinParticles(state, body, topology.placement.pins, undefined);
  if (has(body, Has.Tearable)) elements.prepareToAdd();
}
