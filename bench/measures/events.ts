/**
 * What things cost that a game does in mid-play: the worst tick with its event, in quiet ticks of a 64 × 64 curtain. The events
 * are made headless, and through each binding, where a tick is a whole frame without the GPU's work.
 */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import * as THREE from 'three';
import * as inBabylon from '../../dist/src/babylon/index.js';
import type { Body, Point, Simulation, SurfaceMesh } from '../../dist/src/index.js';
import * as inThree from '../../dist/src/three/index.js';
import { type Figure, ratio } from '../figure.js';
import { library } from '../library.js';
import { median, repeat, time } from '../timing.js';

/** Every replay does the same work, so a tick's shortest time is its cost without the machine's noise. */
const REPLAYS = 5;
const STROKE_TICKS = 30;
const SETTINGS = { sleeping: false };

interface Stage {
  simulation: Simulation;
  frame(): void;
  addCloth(mesh: SurfaceMesh, x: number): Body;
  addSoftBody?(mesh: SurfaceMesh, x: number): Body;
}

const CURTAIN = { pins: ({ y }: Point) => y > 2.999, tearing: true };
const curtain = (): SurfaceMesh =>
  library.grid({ origin: [-1, 3, 0], u: [2, 0, 0], v: [0, -2, 0], points: [64, 64] });

function headless(): Stage {
  const simulation = library.createSimulation(SETTINGS);
  return {
    simulation,
    frame: () => simulation.step(),
    addCloth: (mesh, x) => simulation.addCloth({ mesh, position: [x, 0, 0], ...CURTAIN }),
  };
}

function babylon(): Stage {
  Logger.LogLevels = Logger.WarningLogLevel;
  const scene = new Scene(new NullEngine());
  scene.activeCamera = new FreeCamera('camera', new Vector3(0, 2, -20), scene);
  const billow = inBabylon.enableBillow(scene, SETTINGS);
  // The simulation is stepped by hand, so that every frame has one tick.
  billow.paused = true;
  const meshOf = ({ positions, indices }: SurfaceMesh, x: number): Mesh => {
    const mesh = new Mesh('mesh', scene);
    Object.assign(new VertexData(), {
      positions: new Float32Array(positions),
      indices: new Uint32Array(indices),
    }).applyToMesh(mesh);
    mesh.position.x = x;
    return mesh;
  };
  return {
    simulation: billow.simulation,
    frame() {
      billow.simulation.step();
      scene.render();
    },
    addCloth: (mesh, x) => billow.addCloth(meshOf(mesh, x), CURTAIN),
    addSoftBody: (mesh, x) => billow.addSoftBody(meshOf(mesh, x)),
  };
}

function three(): Stage {
  const scene = new THREE.Scene();
  const billow = inThree.enableBillow(scene, SETTINGS);
  const meshOf = ({ positions, indices }: SurfaceMesh, x: number): THREE.Mesh => {
    const geometry = new THREE.BufferGeometry()
      .setIndex(new THREE.BufferAttribute(new Uint32Array(indices), 1))
      .setAttribute('position', new THREE.BufferAttribute(new Float32Array(positions), 3));
    const mesh = new THREE.Mesh(geometry).translateX(x);
    scene.add(mesh);
    return mesh;
  };
  return {
    simulation: billow.simulation,
    frame: () => billow.update(1 / 60),
    addCloth: (mesh, x) => billow.addCloth(meshOf(mesh, x), CURTAIN),
    addSoftBody: (mesh, x) => billow.addSoftBody(meshOf(mesh, x)),
  };
}

interface Event {
  name: string;
  /** The target, in quiet ticks. */
  most: number;
  ticks: number;
  /** Makes the body that it happens to. Default: the curtain. */
  prepare?(stage: Stage): Body;
  happen(stage: Stage, body: Body, tick: number): unknown;
}

const stroke =
  (y: number): Event['happen'] =>
  ({ simulation }, _, tick) => {
    const [from, to] = [tick, tick + 1].map((at) => 4.4 * (at / STROKE_TICKS - 0.5));
    simulation.cut([0, y, -3], [from, y, 3], [to, y, 3]);
  };

const EVENTS: Event[] = [
  {
    name: 'Setting the friction',
    most: 1.3,
    ticks: 4,
    happen: (_, cloth, tick) => cloth.set({ fabric: { friction: 0.5 + tick / 100 } }),
  },
  {
    name: 'Setting gravity',
    most: 1.3,
    ticks: 4,
    happen: ({ simulation }, _, tick) => simulation.set({ gravity: [0.01 * tick, -9.8, 0] }),
  },
  {
    name: 'Pinning one vertex',
    most: 1.6,
    ticks: 4,
    happen: (_, cloth, tick) => (tick % 2 ? cloth.unpin([4000]) : cloth.pin([4000])),
  },
  { name: 'A stroke through cloth', most: 3, ticks: STROKE_TICKS, happen: stroke(2) },
  {
    name: 'A second curtain of one mesh',
    most: 4,
    ticks: 1,
    happen: (stage) => stage.addCloth(curtain(), 5),
  },
];

const JELLY: Event = {
  name: 'A stroke through a jelly',
  most: 3,
  ticks: STROKE_TICKS,
  prepare: ({ simulation }) =>
    simulation.addSoftBody({
      mesh: library.box({ size: [0.5, 0.5, 0.5], points: [9, 9, 9] }),
      position: [0, 0.26, 0],
      tearing: 100,
    }),
  happen: stroke(0.26),
};

function start(open: () => Stage, prepare = (stage: Stage) => stage.addCloth(curtain(), 0)): [Stage, Body] {
  const stage = open();
  stage.simulation.addCollider({ shape: 'plane' });
  const body = prepare(stage);
  repeat(60, stage.frame);
  return [stage, body];
}

const quietTicks = ({ frame }: Stage): number[] => Array.from({ length: 10 }, () => time(frame));

function worstTick(open: () => Stage, yardstick: Stage, event: Event, label: string): Figure {
  const [stage, body] = start(open, event.prepare);
  const saved = stage.simulation.snapshot();
  const quiet: number[] = [];
  const replays = Array.from({ length: REPLAYS }, () => {
    stage.simulation.restore(saved);
    stage.frame();
    quiet.push(...quietTicks(yardstick));
    return Array.from({ length: event.ticks }, (_, tick) =>
      time(() => {
        event.happen(stage, body, tick);
        stage.frame();
      }),
    );
  });
  const worst = Math.max(...replays[0].map((_, tick) => Math.min(...replays.map((times) => times[tick]))));
  return ratio(`${event.name}${label}`, worst, median(quiet), { most: event.most });
}

function fifthSoftBody(stage: Stage, yardstick: Stage, label: string): Figure {
  const { attributes, index } = new THREE.TorusGeometry(0.3, 0.12, 16, 32);
  const torus = { positions: attributes.position.array, indices: index!.array };
  const times = Array.from({ length: 5 }, (_, i) =>
    time(() => {
      stage.addSoftBody!(torus, 2 * i);
      stage.frame();
    }),
  );
  return ratio(
    `The fifth soft body of one geometry${label}`,
    Math.min(...times.slice(3)),
    median(quietTicks(yardstick)),
    { most: 6 },
  );
}

export function measure(): Figure[] {
  const [bare] = start(headless);
  const figures = [...EVENTS, JELLY].map((event) => worstTick(headless, bare, event, ''));
  for (const [label, open] of [
    [', in Babylon.js', babylon],
    [', in three.js', three],
  ] as const) {
    const [yardstick] = start(open);
    figures.push(
      ...EVENTS.map((event) => worstTick(open, yardstick, event, label)),
      fifthSoftBody(open(), bare, label),
    );
  }
  return figures;
}
