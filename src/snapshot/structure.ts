/** A body's structure: its current particles, springs and cells. It is stored only if it differs from the rest mesh. */
import { BodyKind, Family } from '../../components/enums.js';
import { minus, norm, tripleAt } from '../../components/math/vector.js';
import { HUGE, Stale } from '../../components/schema.js';
import type { IndexList } from '../../components/storage/index-list.js';
import type { Store } from '../../components/storage/store.js';
import { has, Has } from '../../components/tags.js';
import type { RestMesh } from '../../components/topology.js';
import { vectorsOf } from '../../systems/bodies/columns.js';
import { cellsOf, keepingComponents, reserveParticles, writeSpring } from '../../systems/bodies/elements.js';
import { syncSpringEntity } from '../../systems/bodies/families.js';
import { invalidate } from '../../systems/bodies/stale.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { checkRange, indicesOf, listOf, readVectors, sameLists } from './lists.js';

/** Each is stored under its name, after the prefix `structure.`. */
export interface Structure {
  /** For each particle, the one of the rest mesh that it is or was torn from. */
  particleSources: Uint32Array;
  /** x, y, z, 0 of each particle at rest. */
  rest: Float32Array;
  /** The particles whose entities the game has removed. */
  removedParticles: Uint32Array;
  cells: Uint32Array;
  cellSources: Uint32Array;
  springEnds: Uint32Array;
  springFamilies: Uint8Array;
  springWeights: Float32Array;
}

/** A structure, and whether it is the rest mesh's, which a snapshot need not store. */
export interface StoredStructure {
  readonly structure: Structure;
  readonly untouched: boolean;
}

function restStructure(mesh: RestMesh): Structure {
  return {
    particleSources: mesh.vertexOfParticle.map((_, particle) => particle),
    rest: mesh.rest,
    removedParticles: new Uint32Array(0),
    cells: mesh.cells,
    cellSources: mesh.sources,
    springEnds: mesh.springs.ends,
    springFamilies: mesh.springs.families,
    springWeights: mesh.springs.weights,
  };
}

const namesOf = (structure: Structure): (keyof Structure)[] => Object.keys(structure) as (keyof Structure)[];

export function structureOf(state: State, body: BodyState): StoredStructure {
  const { particles, Particle, Spring } = state.elements;
  const { firstParticle, particleCount, springs, sources, mesh } = body.topology;
  const entities = springs.view();
  const springEnds = new Uint32Array(2 * entities.length);
  const springFamilies = new Uint8Array(entities.length);
  const springWeights = new Float32Array(entities.length);
  for (let i = 0; i < entities.length; i++) {
    springEnds[2 * i] = Spring.ends[2 * entities[i]];
    springEnds[2 * i + 1] = Spring.ends[2 * entities[i] + 1];
    springFamilies[i] = Spring.family[entities[i]];
    springWeights[i] = Spring.weight[entities[i]];
  }
  const removed: number[] = [];
  for (let p = 0; p < particleCount; p++) if (!particles.has(firstParticle + p)) removed.push(p);
  const structure: Structure = {
    particleSources: Particle.source.slice(firstParticle, firstParticle + particleCount),
    rest: vectorsOf(state, body, 'rest').slice(),
    removedParticles: new Uint32Array(removed),
    cells: cellsOf(state, body),
    cellSources: sources.view().slice(),
    springEnds,
    springFamilies,
    springWeights,
  };
  const rest = restStructure(mesh);
  const untouched = namesOf(rest).every((name) => sameLists(rest[name], structure[name]));
  return { structure: untouched ? rest : structure, untouched };
}

export function storeStructure(lists: Lists, { structure, untouched }: StoredStructure): void {
  if (!untouched) for (const name of namesOf(structure)) lists.set(`structure.${name}`, structure[name]);
}

export function holdsStructure(lists: Lists, { structure, untouched }: StoredStructure): boolean {
  if (untouched) return !lists.has('structure.particleSources');
  return namesOf(structure).every((name) => sameLists(lists.get(`structure.${name}`), structure[name]));
}

/** Each cell must be a different one of the rest mesh's, with each corner that cell's own or torn from it. */
function checkCells({ cells, cellSources, particleSources }: Structure, mesh: RestMesh): void {
  const corners = mesh.cellStride;
  const places = new Int32Array(mesh.inputCells.length / corners).fill(-1);
  mesh.sources.forEach((source, cell) => (places[source] = cell));
  cellSources.forEach((source, cell) => {
    const place = places[source];
    places[source] = -1;
    let fits = place >= 0;
    for (let k = 0; k < corners; k++)
      fits &&= particleSources[cells[cell * corners + k]] === mesh.cells[place * corners + k];
    requireValid(fits, 'structure.cells has a cell that the mesh lacks');
  });
}

/** A winch numbers the particles anew, so they need not be the mesh's. The segments must be in order, each with its spring. */
function checkSegments({ cells, cellSources, springEnds, rest }: Structure): void {
  const fits = cellSources.every((source, cell) => {
    const [from, to] = [0, 1].map((side) => tripleAt(rest, 4 * cells[2 * cell + side]));
    return (cell === 0 || (source | 0) > (cellSources[cell - 1] | 0)) && norm(minus(from, to)) > 0;
  });
  requireValid(fits && sameLists(cells, springEnds), 'structure.cells is no rope');
}

/** In version 1, every particle is at its vertex. */
function readRest(lists: Lists, mesh: RestMesh, sources: Uint32Array): Float32Array {
  if (lists.has('structure.rest')) return readVectors(lists, 'structure.rest', sources.length);
  return new Float32Array(4 * sources.length).map((_, i) => mesh.rest[4 * sources[i >> 2] + (i & 3)]);
}

export function readStructure(lists: Lists, mesh: RestMesh): Structure {
  if (!lists.has('structure.particleSources')) return restStructure(mesh);
  const originals = mesh.vertexOfParticle.length;
  const particleSources = indicesOf(lists, 'structure.particleSources', originals);
  const count = particleSources.length;
  const isWound = lists.has('winding');
  requireValid(
    isWound ||
      (count >= originals && particleSources.subarray(0, originals).every((source, p) => source === p)),
    "structure.particleSources does not start with the mesh's particles",
  );
  const cellSources = indicesOf(
    lists,
    'structure.cellSources',
    isWound ? Infinity : mesh.inputCells.length / mesh.cellStride,
  );
  const families = listOf(lists, 'structure.springFamilies', Uint8Array);
  const weights = listOf(lists, 'structure.springWeights', Float32Array, families.length);
  const structure: Structure = {
    particleSources,
    rest: readRest(lists, mesh, particleSources),
    removedParticles: indicesOf(lists, 'structure.removedParticles', count),
    cells: indicesOf(lists, 'structure.cells', count, cellSources.length * mesh.cellStride),
    cellSources,
    springEnds: indicesOf(lists, 'structure.springEnds', count, 2 * families.length),
    springFamilies: checkRange(
      families,
      'structure.springFamilies',
      0,
      mesh.kind === BodyKind.cloth ? Family.bending : Family.structural,
    ),
    springWeights: checkRange(weights, 'structure.springWeights', 0, HUGE),
  };
  if (isWound) checkSegments(structure);
  else checkCells(structure, mesh);
  const used = new Uint8Array(count);
  for (const particle of structure.cells) used[particle] = 1;
  requireValid(
    structure.removedParticles.every((particle) => !used[particle]),
    'a cell has a removed particle',
  );
  requireValid(
    structure.springEnds.every(
      (end, i, ends) => used[end] && (isWound || particleSources[end] !== particleSources[ends[i ^ 1]]),
    ),
    'structure.springEnds has a spring that joins nothing',
  );
  return structure;
}

/** Brings a list of entities to a length. Those that it has are kept, since bitECS is slow to add and remove. */
function resize(store: Store, list: IndexList, length: number): Uint32Array {
  const had = list.length;
  for (const entity of list.view().slice(length)) store.release(entity);
  const first = length > had ? store.reserve(length - had) : 0;
  list.resize(length);
  const entities = list.view();
  for (let i = had; i < length; i++) entities[i] = first + i - had;
  return entities;
}

function buildParticles(
  state: State,
  body: BodyState,
  { particleSources, rest, removedParticles }: Structure,
): void {
  const { elements } = state;
  const { Particle } = elements;
  const { topology } = body;
  const count = particleSources.length;
  reserveParticles(state, body, count);
  const first = topology.firstParticle;
  elements.particles.vacate(first + count, Math.max(0, topology.particleCount - count));
  topology.particleCount = count;
  elements.particles.add(first, body.id, count);
  for (const particle of removedParticles) elements.particles.vacate(first + particle, 1);
  Particle.source.set(particleSources, first);
  Particle.rest.set(rest, 4 * first);
}

/** Gives a body this structure. Its particles' motion and pins are left for the caller. */
export function buildStructure(state: State, body: BodyState, structure: Structure): void {
  const { elements } = state;
  const { topology } = body;
  const { cells, cellSources, springEnds, springFamilies, springWeights } = structure;
  keepingComponents(state, body, () => buildParticles(state, body, structure));
  resize(elements.springs, topology.springs, springFamilies.length).forEach((entity, i) => {
    writeSpring(
      state,
      body,
      entity,
      springEnds[2 * i],
      springEnds[2 * i + 1],
      springFamilies[i],
      springWeights[i],
    );
    syncSpringEntity(state, body, entity);
  });
  if (!has(body, Has.SoftBody)) topology.triangles.assign(cells);
  else {
    resize(elements.tetrahedra, topology.tetrahedra, cellSources.length).forEach((entity, i) => {
      for (let k = 0; k < 4; k++) elements.Tetrahedron.corners[4 * entity + k] = cells[4 * i + k];
      elements.tetrahedra.add(entity, body.id);
    });
  }
  topology.sources.assign(cellSources);
  invalidate(state, body, Stale.surface);
  // A body that is as it was made shares its mesh's cooked topology again.
  const isRun = topology.springs.view().every((spring, i, springs) => spring === springs[0] + i);
  if (cells === topology.mesh.cells && isRun) topology.builtRevision = topology.revision;
}
