/** What holds a body: its pins, and its skin. */
import { tripleAt } from '../../components/math/vector.js';
import { Stale } from '../../components/schema.js';
import { SKIN_FLOATS } from '../../kernels/skin-layout.js';
import { setSkinAnchor, skinRows } from '../../systems/prepare/kinematics/skin.js';
import type { BodyState } from '../../systems/runtime/records.js';
import type { State } from '../../systems/runtime/state.js';
import { requireValid } from './container.js';
import type { Lists } from './container.js';
import { checkRange, doublesOf, indicesOf, listOf, readVectors, sameLists } from './lists.js';
import type { BodyPart, Reading } from './saved.js';

function pinsOf({ elements }: State, { topology: { firstParticle, particleCount } }: BodyState): Uint8Array {
  return elements.Particle.pinned.subarray(firstParticle, firstParticle + particleCount);
}

function readAnchors({ kinds }: Reading, lists: Lists, name: string, count: number): Uint32Array {
  const places = listOf(lists, name, Uint32Array, count);
  requireValid(
    places.every((place) => kinds[place] === 'anchor' || kinds[place] === 'collider'),
    `${name} has one that is no anchor`,
  );
  return places;
}

export const PINS: BodyPart = {
  store(lists, { state, placeOf }, body) {
    const { attachedPins, pinPull } = body.topology;
    const pins = [...attachedPins.values()];
    if (pinPull?.some(Boolean)) lists.set('pins.pull', new Float64Array(pinPull));
    lists
      .set('Particle.pinned', pinsOf(state, body))
      .set('pins.particles', Uint32Array.from(attachedPins.keys()))
      .set('pins.anchors', new Uint32Array(pins.map(({ anchor }) => placeOf(anchor))))
      .set('pins.offsets', new Float64Array(pins.flatMap(({ offset }) => offset)));
  },
  read(lists, reading, { count }) {
    const pinned = checkRange(listOf(lists, 'Particle.pinned', Uint8Array, count), 'Particle.pinned', 0, 1);
    const particles = indicesOf(lists, 'pins.particles', count);
    const anchors = readAnchors(reading, lists, 'pins.anchors', particles.length);
    const offsets = doublesOf(lists, 'pins.offsets', 3 * particles.length);
    const pull = tripleAt(doublesOf(lists, 'pins.pull', 3, Number.MAX_VALUE), 0);
    return (body, entities) => {
      const { cooking, topology } = body;
      const pins = pinsOf(reading.state, body);
      if (!sameLists(pins, pinned)) cooking.stale = Math.max(cooking.stale, Stale.pins);
      pins.set(pinned);
      topology.pinPull = pull;
      topology.attachedPins.clear();
      particles.forEach((particle, i) =>
        topology.attachedPins.set(particle, {
          anchor: entities[anchors[i]],
          offset: tripleAt(offsets, 3 * i),
        }),
      );
    };
  },
};

export const SKIN: BodyPart = {
  store(lists, { state, placeOf }, body) {
    const { skinAnchor } = body.topology;
    if (skinAnchor)
      lists.set('skin.anchor', Uint32Array.of(placeOf(skinAnchor))).set('skin.points', skinRows(state, body));
  },
  read(lists, reading, { mesh }) {
    const { state } = reading;
    if (!lists.has('skin.anchor')) return (body) => setSkinAnchor(state, body, undefined);
    const [anchor] = readAnchors(reading, lists, 'skin.anchor', 1);
    const rows = readVectors(lists, 'skin.points', (SKIN_FLOATS / 4) * mesh.vertexOfParticle.length);
    return (body, entities) => {
      setSkinAnchor(state, body, entities[anchor]);
      skinRows(state, body).set(rows);
    };
  },
};
