/** Level of detail: fades a body's `blend` out while it is far from every camera or unseen, and back in. */
import * as v from 'valibot';
import type { Mat4 } from '../../components/math/matrix.js';
import type { Triple } from '../../components/math/vector.js';
import type { Fade } from '../../components/topology.js';
import { blendOf, fadeOf } from '../body-source.js';
import type { Body } from '../types/body.js';
import { fields, flag, number, parse } from '../validate.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import type { Context } from './context.js';
import type { Frame } from './frame.js';
import { override } from './override.js';
import type { LodDef } from './types.js';

/** Distinguishes this binding from the others of its mesh. */
const LOD = Object.freeze({});
/** How long a fade takes, in s. */
const FADE_TIME = 0.5;

export const distance = number(0, Infinity);
const lodDef = v.optional(fields({ distance, offScreen: v.optional(flag) }));

export function readLod(given: unknown, call: string): LodDef | undefined {
  return parse(lodDef, given, call, 'lod');
}

type Box = ReturnType<Body['drawnBounds']>;

function isWithin({ min, max }: Box, point: Triple, reach: number): boolean {
  const x = Math.max(min.x - point[0], 0, point[0] - max.x);
  const y = Math.max(min.y - point[1], 0, point[1] - max.y);
  const z = Math.max(min.z - point[2], 0, point[2] - max.z);
  return x * x + y * y + z * z <= reach * reach;
}

/** Tests the four sides of the frustum, which unlike its ends are the same for every convention of depth. */
function isInView({ min, max }: Box, m: Mat4): boolean {
  for (let side = 0; side < 4; side++) {
    const axis = side >> 1;
    const sign = side & 1 ? 1 : -1;
    const x = m[3] + sign * m[axis];
    const y = m[7] + sign * m[4 + axis];
    const z = m[11] + sign * m[8 + axis];
    const farthest = x * (x > 0 ? max : min).x + y * (y > 0 ? max : min).y + z * (z > 0 ? max : min).z;
    if (farthest + m[15] + sign * m[12 + axis] < 0) return false;
  }
  return true;
}

/** Eases in and out, by smoothstep. */
function blendAt({ full, presence }: Fade): number {
  return presence < 0 ? full : full * presence * presence * (3 - 2 * presence);
}

/** The game's own `blend` is kept, as the most that the body fades in to. */
export function addLevelOfDetail(
  { renderer, bindings }: Context,
  mesh: Named,
  body: Body,
  lod: LodDef,
): void {
  const set = body.set.bind(body);
  let last = fadeOf(body, { full: blendOf(body), presence: -1 });
  // A body that comes back from a snapshot with no fade goes on with the one that it had.
  const current = (): Fade => (last = fadeOf(body, last));
  override(body, 'set', (def) => {
    set(def);
    if (def.blend === undefined) return;
    current().full = def.blend;
    set({ blend: blendAt(last) });
  });

  function isWanted(frame: Frame): boolean {
    if (renderer.isHidden(mesh)) return false;
    const viewpoints = frame.once(LOD, renderer.viewpoints);
    const box = body.drawnBounds();
    for (const { position, viewProjection, zoom } of viewpoints) {
      if (isWithin(box, position, zoom * lod.distance) && (!lod.offScreen || isInView(box, viewProjection)))
        return true;
    }
    return viewpoints.length === 0;
  }

  const sync: NodeSync = {
    drive(frame) {
      const [wanted, fade] = [isWanted(frame), current()];
      const step = (wanted ? frame.seconds : -frame.seconds) / FADE_TIME;
      // The first frame decides it at once, since nothing has been seen yet.
      fade.presence = fade.presence < 0 ? +wanted : Math.min(1, Math.max(0, fade.presence + step));
      if (blendAt(fade) !== blendOf(body)) set({ blend: blendAt(fade) });
    },
  };
  bindings.add({ handle: body, node: mesh, part: LOD, sync: () => sync });
}
