/** A Babylon scene with no GPU, whose frames last as long as a test says, and ways to measure its meshes. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { PointerEventTypes, PointerInfoPre } from '@babylonjs/core/Events/pointerEvents.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { onTestFinished } from 'vitest';
import { enableBillow } from '../../src/babylon/billow-scene.js';
import type { Simulation, SimulationDef } from '../../src/index.js';

Logger.LogLevels = Logger.ErrorLogLevel | Logger.WarningLogLevel;

export const WEIGHTLESS = { gravity: [0, 0, 0], airDensity: 0 } as const;

export function stage(given?: Simulation | SimulationDef, rightHanded = false) {
  const engine = new NullEngine();
  const scene = new Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  const camera = new FreeCamera('camera', new Vector3(0, 0, -4), scene);
  camera.setTarget(Vector3.Zero());
  const billow = enableBillow(scene, given);
  onTestFinished(() => engine.dispose());
  function frames(count = 1, seconds = 1 / 60, before?: (frame: number) => void) {
    engine.getDeltaTime = () => 1000 * seconds;
    for (let frame = 0; frame < count; frame++) {
      before?.(frame);
      scene.render();
    }
  }
  /** A level 1 m square. */
  const sheet = (subdivisions = 8) => CreateGround('sheet', { width: 1, height: 1, subdivisions }, scene);
  return { engine, scene, camera, billow, simulation: billow.simulation, frames, sheet };
}

export function vectors(data: ArrayLike<number>, size = 3) {
  return Array.from({ length: data.length / size }, (_, i) => Vector3.FromArray(data, size * i));
}

export function worldVertices(mesh: Mesh) {
  const world = mesh.computeWorldMatrix(true);
  return vectors(mesh.getVerticesData('position')!).map((p) => Vector3.TransformCoordinates(p, world));
}

export function worldNormals(mesh: Mesh) {
  const turn = mesh.computeWorldMatrix(true).clone().invert().transpose();
  return vectors(mesh.getVerticesData('normal')!).map((n) => Vector3.TransformNormal(n, turn).normalize());
}

/** The largest distance between corresponding points. */
export function farthest(first: Vector3[], second: Vector3[]) {
  return first.reduce((most, point, i) => Math.max(most, Vector3.Distance(point, second[i])), 0);
}

/** The triangles that are not collapsed to a vertex, as three indices each. */
export function triangles(mesh: Mesh) {
  return vectors(mesh.getIndices()!)
    .map((corners) => corners.asArray())
    .filter(([a, b, c]) => a !== b || b !== c);
}

/** Longest edge, area, and volume as Babylon's clockwise fronts enclose it, all in the world. */
export function measure(mesh: Mesh) {
  const points = worldVertices(mesh);
  const sizes = { longest: 0, area: 0, volume: 0 };
  for (const [a, b, c] of triangles(mesh).map((corners) => corners.map((i) => points[i]))) {
    sizes.longest = Math.max(sizes.longest, farthest([a, b, c], [b, c, a]));
    sizes.area += b.subtract(a).cross(c.subtract(a)).length() / 2;
    sizes.volume -= a.dot(b.cross(c)) / 6;
  }
  return sizes;
}

/** The length of the edges that no triangle runs the other way. A closed surface has none. */
export function openLength(mesh: Mesh) {
  const points = worldVertices(mesh);
  const places = new Map<string, number>();
  const placeOf = points.map((point, vertex) => {
    const key = point
      .asArray()
      .map((value) => Math.round(value * 1e3 + 0.1234))
      .join();
    if (!places.has(key)) places.set(key, vertex);
    return places.get(key)!;
  });
  const runs = new Map<number, number>();
  for (const corners of triangles(mesh)) {
    corners.forEach((vertex, i) => {
      const [a, b] = [placeOf[vertex], placeOf[corners[(i + 1) % 3]]];
      const key = Math.min(a, b) * points.length + Math.max(a, b);
      runs.set(key, (runs.get(key) ?? 0) + Math.sign(a - b));
    });
  }
  let length = 0;
  for (const [key, count] of runs) {
    length +=
      Math.abs(count) *
      Vector3.Distance(points[Math.floor(key / points.length)], points[key % points.length]);
  }
  return length;
}

/** Moves each particle of a body to where `move` says. */
export function reshape(
  body: { positions(): Float32Array; setPositions(xyz: number[]): void },
  move: (point: Vector3, particle: number) => Vector3,
) {
  body.setPositions(vectors(body.positions()).flatMap((point, particle) => move(point, particle).asArray()));
}

/** Cuts everything along the plane at this x. */
export function cutAt(simulation: Simulation, x: number) {
  simulation.cut([x, -20, -20], [x, -20, 20], [x, 20, 0]);
}

/** Pointers that look straight along z. */
export function pointerIn(scene: Scene) {
  /** Returns whether the event was kept from the camera. */
  const sender =
    (type: number) =>
    (x: number, y: number, pointerId = 1) => {
      const info = new PointerInfoPre(type, { pointerId, button: 0 } as any, 0, 0);
      info.ray = new Ray(new Vector3(x, y, -4), new Vector3(0, 0, 1));
      scene.onPrePointerObservable.notifyObservers(info, type);
      return info.skipOnPointerObservable;
    };
  const { POINTERDOWN, POINTERMOVE, POINTERUP } = PointerEventTypes;
  return { down: sender(POINTERDOWN), move: sender(POINTERMOVE), up: sender(POINTERUP) };
}
