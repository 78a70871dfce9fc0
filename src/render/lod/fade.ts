/** Level of detail: gives a body fewer substeps the farther it is from every camera, and fades its `blend` out while it is very far or unseen. */
import { smoothstep } from '../../../components/math/smoothstep.js';
import * as v from 'valibot';
import type { Mat4 } from '../../../components/math/matrix.js';
import { minus, plus, times, type Triple } from '../../../components/math/vector.js';
import type { Fade } from '../../../components/topology.js';
import { blendOf } from '../../body-source.js';
import type { Body } from '../../types/body.js';
import { fields, flag, number, parse } from '../../validate.js';
import type { NodeSync } from '../bindings.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import type { Frame } from '../frame.js';
import { Lookup } from '../lookup.js';
import { override } from '../override.js';
import { tripleOf } from '../pose.js';
import type { Viewpoint } from '../renderer.js';
import type { LodDef } from '../types.js';
import { isOnSkin } from './on-skin.js';
import { SkinBox } from './skin-box.js';

/** Distinguishes this binding from the others of its mesh. */
const LOD = Object.freeze({});
/** How long a fade takes, in s. */
const FADE_TIME = 0.5;
/** The default of `near`, as a fraction of `distance`. */
const NEAR_FRACTION = 0.5;
/** How fast `coarseness` may change, in 1/s. Each substep more or fewer shifts resting cloth a little, so they come one by one. */
const COARSENING_RATE = 1;
/** `coarseness` stays this far behind its target, so that a body at a steady distance keeps one count. */
const COARSENESS_PLAY = 0.05;

export const distance = number(0, Infinity);
const lodDef = v.optional(fields({ distance, near: v.optional(distance), offScreen: v.optional(flag) }));

export function readLod(given: unknown, call: string): LodDef | undefined {
  return parse(lodDef, given, call, 'lod');
}

interface Box {
  center: Triple;
  half: Triple;
  /** In m/s. Default: at rest. */
  velocity?: Triple;
}

function drawnBoxOf(body: Body): Box {
  const { min, max } = body.drawnBounds();
  const [least, most] = [tripleOf(min), tripleOf(max)];
  return { center: times(plus(most, least), 0.5), half: times(minus(most, least), 0.5) };
}

/**
 * Tests the four sides of the frustum, which unlike its ends are the same for every convention of depth. What is about to
 * come into view counts, so that it has faded in by then.
 */
function isInView({ center, half, velocity }: Box, m: Mat4): boolean {
  for (let side = 0; side < 4; side++) {
    const axis = side >> 1;
    const sign = side & 1 ? 1 : -1;
    let farthest = m[15] + sign * m[12 + axis];
    let approach = 0;
    for (let k = 0; k < 3; k++) {
      const slope = m[4 * k + 3] + sign * m[4 * k + axis];
      farthest += slope * center[k] + Math.abs(slope) * half[k];
      if (velocity) approach += slope * velocity[k];
    }
    if (farthest + Math.max(0, approach) * FADE_TIME < 0) return false;
  }
  return true;
}

/** How far the box looks from the nearest camera that counts, in m. NaN if none does. */
function distanceTo(box: Box, viewpoints: readonly Viewpoint[], { offScreen }: LodDef): number {
  let nearest = NaN;
  for (const { position, viewProjection, zoom } of viewpoints) {
    if (offScreen && !isInView(box, viewProjection)) continue;
    let squared = 0;
    for (let k = 0; k < 3; k++)
      squared += Math.max(0, Math.abs(position[k] - box.center[k]) - box.half[k]) ** 2;
    nearest = nearer(nearest, Math.sqrt(squared) / zoom);
  }
  return nearest;
}

const nearer = (a: number, b: number): number => (a <= b || Number.isNaN(b) ? a : b);

/** Eases in and out. */
function blendAt({ full, presence }: Fade): number {
  return presence < 0 ? full : full * smoothstep(presence);
}

/**
 * The game's own `blend` is kept, as the most that the body fades in to.
 * @param others The other meshes that it moves. It is hidden only if they all are too.
 */
export function addLevelOfDetail(
  { renderer, bindings }: Context,
  mesh: Named,
  body: Body,
  lod: LodDef,
  others: Named[] = [],
): void {
  const set = body.set.bind(body);
  const lookup = new Lookup(body);
  let last: Fade = { full: blendOf(body), presence: -1 };
  // A body that comes back from a snapshot with no fade goes on with the one that it had.
  const current = (): Fade => (last = lookup.entity.topology.fade ??= last);
  current();
  override(body, 'set', (def) => {
    set(def);
    if (def.blend === undefined) return;
    current().full = def.blend;
    set({ blend: blendAt(last) });
  });

  const skinBox = new SkinBox(body);
  /** Its skin counts while it is simulated too, or the one box could fade it in and the other out. */
  function findDistance(frame: Frame, isNew: boolean): number {
    if (renderer.isHidden(mesh) && others.every(renderer.isHidden)) return NaN;
    const viewpoints = frame.once(LOD, renderer.viewpoints);
    if (viewpoints.length === 0) return 0;
    const hasSkin = skinBox.place();
    const toSkin = hasSkin ? distanceTo(skinBox, viewpoints, lod) : NaN;
    if (hasSkin && (isNew || isOnSkin(lookup))) return toSkin;
    return nearer(toSkin, distanceTo(drawnBoxOf(body), viewpoints, lod));
  }

  const { near = NEAR_FRACTION * lod.distance } = lod;
  /** A substep grows with the distance, so the error that it makes looks as small as at `near`. */
  function coarsen(away: number, most: number): void {
    const { coarseness } = lookup.state.tables.Body;
    const { slot } = lookup.entity;
    const [target, play] = away > near ? [1 - near / away, COARSENESS_PLAY] : [0, 0];
    const gap = target - coarseness[slot];
    coarseness[slot] += Math.sign(gap) * Math.min(most, Math.max(0, Math.abs(gap) - play));
  }

  const sync: NodeSync = {
    drive(frame) {
      const fade = current();
      const away = findDistance(frame, fade.presence < 0);
      const wanted = away <= lod.distance;
      if (wanted) coarsen(away, fade.presence > 0 ? COARSENING_RATE * frame.passed : 1);
      const step = (wanted ? frame.passed : -frame.passed) / FADE_TIME;
      // The first frame decides it at once, since nothing has been seen yet.
      fade.presence = fade.presence < 0 ? +wanted : Math.min(1, Math.max(0, fade.presence + step));
      if (blendAt(fade) !== lookup.state.tables.Body.blend[lookup.entity.slot]) set({ blend: blendAt(fade) });
    },
  };
  bindings.add({ handle: body, node: mesh, part: LOD, sync: () => sync });
}
