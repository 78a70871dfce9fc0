/** What the solver remembers of a body between substeps: see kernels/assembly/solve/spring-state.ts. */
import { Family } from '../../components/enums.js';
import { minus, norm, tripleAt } from '../../components/math/vector.js';
import { has, Has } from '../../components/tags.js';
import { MAX_THREAD_STIFFNESS } from '../../kernels/tolerances/solve.js';
import { EDGE_STIFFNESS_PER_MODULUS } from '../../kernels/tolerances/traced.js';
import type { BodyState } from '../runtime/records.js';
import type { State } from '../runtime/state.js';
import { addThreadTensions } from './traced-threads.js';

/** Brings `Spring.tension` and `Spring.extension` up to date. Call it before using them, and before a spring's id is freed. */
export function storeSpringState({ kernels, elements }: State, { record }: BodyState): void {
  kernels.storeSpringState(record.address, elements.addressOf('tension'), elements.addressOf('extension'));
}

/**
 * Writes the tension of each of a body's springs, in N, at its entity. A chain solves for it. Any other spring's is its
 * stiffness times its extension: as the solver left that, where the solver keeps it. Traced threads add theirs to the edges
 * that they pass. It changes no result.
 */
export function readTensions(state: State, body: BodyState, tensions: Float32Array): void {
  const { Particle, Spring, springs } = state.elements;
  const { topology, record } = body;
  const { params, constraints } = record;
  const { holdsState } = constraints;
  storeSpringState(state, body);
  constraints.holdsState = holdsState;
  const { scales } = topology.placement;
  const isTraced = !!topology.mesh.threads && !params.forceSprings;
  const isWoven = !has(body, Has.SoftBody) && !isTraced && !params.forceSprings;
  const isKept = isWoven && (params.relaxationTime > 0 || params.iterations > 1);
  for (const spring of topology.springs.view()) {
    const family = Spring.family[spring];
    let tension = Spring.tension[spring];
    if (!isWoven || family === Family.bending) {
      const a = topology.firstParticle + Spring.ends[2 * spring];
      const b = topology.firstParticle + Spring.ends[2 * spring + 1];
      const scale = scales.length
        ? 2 / (1 / scales[2 * Particle.source[a] + 1] + 1 / scales[2 * Particle.source[b] + 1])
        : 1;
      const extension = isKept
        ? Spring.extension[spring]
        : norm(minus(tripleAt(Particle.position, 4 * a), tripleAt(Particle.position, 4 * b))) -
          Spring.restLength[spring];
      const modulus = isTraced
        ? record.traced.carriedModulus * (family === Family.structural ? EDGE_STIFFNESS_PER_MODULUS : 1)
        : params.familyStiffness(family);
      const stiffness = modulus * Spring.weight[spring] * scale;
      tension = (isFinite(stiffness) ? stiffness : MAX_THREAD_STIFFNESS) * extension;
    }
    tensions[springs.offset + spring] = tension;
  }
  if (isTraced) addThreadTensions(state, body, tensions.subarray(springs.offset));
}
