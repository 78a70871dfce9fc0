/** Scales what a character wears when the character is scaled. */
import { minus, plus, times, tripleAt, type Triple } from '../../components/math/vector.js';
import { LARGEST } from '../../components/schema.js';
import { SKIN_FLOATS, SkinField } from '../../kernels/skin-layout.js';
import { skinRowsOf } from '../body-source.js';
import type { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import type { Body, BodySettings } from '../types/body.js';
import type { Anchor } from '../types/collider.js';
import { Lookup } from './lookup.js';
import { override } from './override.js';
import { isJump, isRescaled, tripleOf, type Pose } from './pose.js';

/** The range of `restScale`. */
const [LEAST, MOST] = [0.1, 10];

/** The game's own `restScale` of each body that scales with a character. */
const ownScales = new WeakMap<Body, Triple>();

function restScaleOf(body: Body): Triple {
  const [{ tables }, { slot }] = (body as BodyHandle)[inside]('restScale');
  return tripleAt(tables.Body.restScale, 3 * slot);
}

const asSetting = (scale: Triple): number | Triple =>
  scale.every((part) => part === scale[0]) ? scale[0] : scale;

/** The body's `restScale` without its character's, if it has a character. */
export function ownRestScale(body: Body): Partial<BodySettings> {
  const own = ownScales.get(body);
  return own ? { restScale: asSetting(own) } : {};
}

/** Scales the particles about the anchor, which then takes them to its new pose. */
function jump(body: Body, anchor: Anchor, factor: number, { position, rotation }: Pose): void {
  const [positions, center] = [Float64Array.from(body.positions()), tripleOf(anchor.position)];
  for (let at = 0; at < positions.length; at += 3)
    positions.set(plus(center, times(minus(tripleAt(positions, at), center), factor)), at);
  body.setPositions(positions);
  anchor.teleport(position, rotation);
}

/**
 * The body's rest shape and its skin's limits follow the character's scale. How far they have is read from `restScale`, so
 * a restore takes that back too.
 * @param first The character's scale when the body was made.
 * @returns What to call in each frame, with that scale now and the anchor's pose. It returns how many times its first size
 * the body is.
 */
export function scaleFollower(
  body: Body,
  anchor: Anchor,
  first: number,
): (now: number, pose: () => Pose) => number {
  const set = body.set.bind(body);
  let own = restScaleOf(body);
  ownScales.set(body, own);
  const lookup = new Lookup(body);
  const applied = (): number => lookup.state.tables.Body.restScale[3 * lookup.entity.slot] / own[0];
  const inRange = (scale: number): number =>
    Math.min(MOST / Math.max(...own), Math.max(LEAST / Math.min(...own), scale));
  const apply = (scale: number): void =>
    set({ restScale: asSetting(own.map((part) => Math.min(MOST, Math.max(LEAST, part * scale))) as Triple) });
  override(body, 'set', (def) => {
    const scale = body.alive ? applied() : 1;
    set(def);
    if (def.restScale === undefined) return;
    ownScales.set(body, (own = restScaleOf(body)));
    apply(inRange(scale));
  });
  return (now, pose) => {
    const before = applied();
    if (!isRescaled(before, now / first)) return before;
    const scale = inRange(now / first);
    if (!isRescaled(before, scale)) return before;
    apply(scale);
    const rows = skinRowsOf(body);
    for (let row = 0; row < rows.length; row += SKIN_FLOATS)
      for (const at of [row + SkinField.maxDistance, row + SkinField.backstop])
        if (rows[at] < LARGEST) rows[at] = Math.min(LARGEST, (rows[at] * scale) / before);
    if (isJump(before, scale)) jump(body, anchor, scale / before, pose());
    return scale;
  };
}
