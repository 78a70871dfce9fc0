import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Bone, Scene, Vector3 as ThreeVector } from 'three';
import { describe, expect, it } from 'vitest';
import { enableBillow } from '../../src/three/index.js';
import { farthest, vectors } from './stage.js';
import { character } from '../binding/character.js';

/** The spine's top four bones, bent over so that they lie level. */
function tail(mirror: number) {
  const set = character(mirror);
  const mesh = set.sheet();
  set.bones[3].rotation = new Vector3(0, 0, Math.PI / 2);
  function joints() {
    mesh.computeWorldMatrix(true);
    mesh.skeleton!.prepare(true);
    return set.bones.slice(4).map((bone) => bone.getAbsolutePosition(mesh));
  }
  return { ...set, mesh, joints };
}

describe('a bone chain', () => {
  it.each([1, -1])('turns its bones to the rope, and gives them back, at a scale of %i', (mirror) => {
    const { billow, bones, frames, joints } = tail(mirror);
    const posed = joints();
    const body = billow.addBoneChain(bones[4], { springBack: 0 });
    frames(20);
    expect(joints()[3].y).toBeLessThan(posed[3].y - 0.3);
    expect(farthest(joints(), vectors(body.drawnPositions()))).toBeLessThan(2e-3);
    body.remove();
    expect(farthest(joints(), posed)).toBeLessThan(1e-5);
  });

  it('springs back to the animated pose, and sags from it by g / ω²', () => {
    const { billow, bones, frames, joints } = tail(-1);
    const animate = () => (bones[5].rotation = new Vector3(0.5, 0, 0));
    animate();
    const posed = joints();
    bones[5].rotation = Vector3.Zero();
    billow.addBoneChain(bones[4], { springBack: 4, cord: { flexuralRigidity: 0 } });
    frames(90, 1 / 60, animate);
    const sag = 9.81 / (8 * Math.PI) ** 2;
    expect(farthest([joints()[3]], [posed[3].subtractFromFloats(0, sag, 0)])).toBeLessThan(0.1 * sag);
  });

  it('rests on a collider, and is teleported with its mesh', () => {
    const { billow, simulation, bones, frames, joints, root, mesh } = tail(1);
    const height = joints()[0].y - 0.2;
    simulation.addCollider({ shape: 'plane', position: [0, height, 0] });
    const body = billow.addBoneChain(bones[4], { springBack: 0, cord: { thickness: 0.03 } });
    frames(90);
    expect(joints()[3].y).toBeCloseTo(height + 0.03, 2);
    const before = joints();
    root.position.x += 50;
    billow.teleport(mesh);
    frames(2);
    expect(
      farthest(
        joints(),
        before.map((point) => point.addInPlaceFromFloats(50, 0, 0)),
      ),
    ).toBeLessThan(0.01);
    expect(body.motion().velocity.x).toBeCloseTo(0, 1);
  });

  it('turns a lone node that is given a tip, and refuses one that is not', () => {
    const { billow, simulation, scene, frames } = character();
    const node = new TransformNode('tassel', scene);
    node.rotation.z = 2;
    expect(() => billow.addBoneChain(node)).toThrow('root must be a bone with a child');
    expect(() => billow.addBoneChain(node, { tip: 0.1, maxDistance: -1 })).toThrow(
      'addBoneChain: maxDistance',
    );
    expect(simulation.bodies).toEqual([]);
    const body = billow.addBoneChain(node, { tip: 0.1, springBack: 0 });
    frames(10);
    const tip = Vector3.TransformCoordinates(new Vector3(0, 0.1, 0), node.computeWorldMatrix(true));
    expect(tip.y).toBeLessThan(-0.09);
    expect(farthest([tip], vectors(body.drawnPositions()).slice(1))).toBeLessThan(1e-3);
  });

  it('turns the bones of three.js', () => {
    const scene = new Scene();
    const bones = [0, 1, 2].map(() => new Bone().translateX(0.2));
    scene.add(bones[0].add(bones[1].add(bones[2])));
    const billow = enableBillow(scene);
    const body = billow.addBoneChain(bones[0]);
    for (let frame = 0; frame < 60; frame++) billow.update(1 / 60);
    const tip = bones[2].getWorldPosition(new ThreeVector());
    expect(tip.y).toBeLessThan(-0.02);
    expect(tip.distanceTo(new ThreeVector().fromArray(body.drawnPositions(), 6))).toBeLessThan(1e-3);
    billow.dispose();
  });
});
