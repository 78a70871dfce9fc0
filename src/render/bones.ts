/** Reads a bone that the game gives, as a Bone or by its name. */
import { describe, refusal } from '../validate.js';
import { bodyOf } from './bound-mesh.js';
import type { Named } from './checks.js';
import type { Renderer } from './renderer.js';
import { hasWeights } from './skinning/flesh.js';

/** A name is looked for in the skeletons of `owners`, in order. If it is not found, the error lists the names. */
export function readBone(
  renderer: Renderer,
  given: Named | string | undefined,
  owners: Named[],
  call: string,
  field: string,
): Named | undefined {
  if (given === undefined) return undefined;
  if (typeof given !== 'string') {
    if (renderer.isBone(given)) return given;
    throw refusal(call, field, "a Bone in the scene given to enableBillow, or a bone's name", given);
  }
  // A garment with no weights of its own may have been lent a skeleton, which is not the game's.
  const bones = owners.flatMap((owner) =>
    bodyOf(owner) && !hasWeights(renderer, owner) ? [] : renderer.bonesOf(owner),
  );
  const found = bones.find(({ name }) => name === given);
  if (found) return found;
  const names = [...new Set(bones.map(({ name }) => JSON.stringify(name)))].join(', ');
  const wanted = names ? `one of ${names}` : `a Bone, since ${describe(owners[0].name)} has no skeleton`;
  throw refusal(call, field, wanted, given);
}
