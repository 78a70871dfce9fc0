/** Bone chains among the gauntlet's other things. Only a binding makes them, so they have scenes of their own. */
import { Bone, Scene as Graph, type Object3D } from 'three';
import { cords } from '../../src/index.js';
import { enableBillow, type BoneChainsDef } from '../../src/three/index.js';
import type { Builder } from './builder.js';
import { events } from './events.js';
import { Deformable } from './parts.js';
import type { Scene } from './scene.js';
import { drop, things, type Kind } from './things.js';
import type { Vector } from './vectors.js';

function boneOn(parent: Object3D, position: Vector): Bone {
  const bone = new Bone();
  bone.position.fromArray(position);
  parent.add(bone);
  return bone;
}

interface Head {
  count: number;
  joints: number;
  cord: keyof typeof cords;
  def: BoneChainsDef;
}

/** Level chains that stand out from a hub, as spokes do. */
export function spokes(make: Builder, { count, joints, cord, def }: Head): void {
  const { scene, thing } = make;
  const graph = new Graph();
  const billow = enableBillow(graph, scene.simulation);
  const hub = boneOn(graph, make.toWorld([0, 0.3, 0]));
  const roots = Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    const step: Vector = [0.1 * Math.sin(angle), 0, 0.1 * Math.cos(angle)];
    const root = boneOn(hub, step);
    for (let joint = 1, last = root; joint < joints; joint++) last = boneOn(last, step);
    return root;
  });
  const body = billow.addBoneChains(roots, { ...def, cord });
  const part = new Deformable(`${count} ${cord} chains ${JSON.stringify(def)}`, scene.simulation, body);
  thing.parts.push(part);
  thing.hung = true;
  const [energy, height] = [part.energy, hub.position.y];
  thing.energyOnSkin = () => (energy * hub.position.y) / height;
  thing.teleport = ([x, y, z]) => {
    hub.position.add({ x, y, z });
    billow.teleport(hub);
    billow.update(0);
    // An anchor's teleport waits for the simulation's next call, and only then can what it lifts be counted.
    scene.simulation.advance(0);
  };
}

const hair: Kind = (make) => {
  const { dice } = make;
  const [count, joints, linked] = [dice.pick([3, 6, 10]), dice.pick([3, 5]), dice.chance(0.4)];
  const [cord] = dice.entry(cords);
  const def = { linked, springBack: dice.pick([0, 2]), maxAngle: dice.pick([0.6, Infinity]) };
  spokes(make, { count, joints, cord: cord as Head['cord'], def });
};

export function onHair(scene: Scene): void {
  const { dice } = scene;
  const thing = drop(scene, 'hair', hair);
  for (let i = 0; i < 2; i++) {
    scene.run(dice.between(0.3, 1));
    if (dice.chance(0.4)) events[dice.pick(['teleport', 'disable', 'fade', 'cut'])].happen(scene, thing);
    drop(scene, dice.entry(things)[0]);
  }
  if (dice.chance(0.25)) scene.leaveAlone();
  else scene.run(1.5);
}
