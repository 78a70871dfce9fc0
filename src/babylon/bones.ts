/** Reads a bone that the game gives, as a Bone or by its name. */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { describe, refusal } from '../validate.js';
import { hasMethod } from './checks.js';

/** A name is looked for in the skeletons of `owners`, in order. If it is not found, the error lists the names. */
export function readBone(
  given: Bone | string | undefined,
  owners: TransformNode[],
  call: string,
  field: string,
): Bone | undefined {
  if (given === undefined) return undefined;
  if (typeof given !== 'string') {
    if (hasMethod(given, 'getSkeleton') && given.getScene() === owners[0].getScene()) return given;
    throw refusal(call, field, "a Bone in the scene given to enableBillow, or a bone's name", given);
  }
  const bones = owners.flatMap((owner) => (owner as AbstractMesh).skeleton?.bones ?? []);
  const found = bones.find(({ name }) => name === given);
  if (found) return found;
  const names = [...new Set(bones.map(({ name }) => JSON.stringify(name)))].join(', ');
  const wanted = names ? `one of ${names}` : `a Bone, since ${describe(owners[0].name)} has no skeleton`;
  throw refusal(call, field, wanted, given);
}
