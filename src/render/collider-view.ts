/** Draws a collider: a mesh of its shape, at the collider's drawn pose. */
import { compose } from '../../components/math/matrix.js';
import { cross, dot, minus, type Triple } from '../../components/math/vector.js';
import type { Collider, ColliderDef } from '../types/collider.js';
import type { SurfaceMesh, Vec3 } from '../types/geometry.js';
import { parse, vec3 } from '../validate.js';
import { relativeToParent } from './attach-node.js';
import type { NodeSync } from './bindings.js';
import type { Named } from './checks.js';
import { ColliderDriver } from './collider-driver.js';
import type { Frame } from './frame.js';
import { poseOf, quadrupleOf, tripleOf } from './pose.js';
import type { Renderer } from './renderer.js';

/** The side of the square that stands for an endless plane, in m. */
export const PLANE_SIDE = 40;

export const readVector = (vector: Vec3): Triple => parse(vec3, vector, 'show');

/** Its four faces, with (b − a) × (c − a) pointing out of each. */
export function tetrahedronSurface(vertices: readonly Vec3[]): SurfaceMesh {
  const [a, b, c, d] = vertices.map(readVector);
  const indices = [0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2];
  if (dot(cross(minus(b, a), minus(c, a)), minus(d, a)) < 0) indices.reverse();
  return { positions: [a, b, c, d].flat(), indices };
}

/** The same value for as long as the shape is the same. */
function keyOf(def: ColliderDef): unknown {
  if (def.shape === 'mesh') return def.mesh;
  if (def.shape === 'heightfield') return def.heights;
  return JSON.stringify(def, [
    'shape',
    'radius',
    'topRadius',
    'height',
    'size',
    'normal',
    'vertices',
    'x',
    'y',
    'z',
  ]);
}

export function colliderView(renderer: Renderer, mesh: Named, collider: Collider): NodeSync {
  const driver = new ColliderDriver(collider);
  const matrix = new Float64Array(16);
  let key: unknown;
  let target: Triple | undefined;
  /** Its rotation before the hand lent it a mass, with which cloth can turn it. */
  let upright = quadrupleOf(collider.rotation);
  let wasLent = false;

  function draw(): void {
    const settings = driver.settings();
    if (key !== (key = keyOf(settings))) renderer.setShape(mesh, settings);
    const [position, rotation] = [tripleOf(collider.drawnPosition), quadrupleOf(collider.drawnRotation)];
    // The scene itself may have been moved.
    renderer.setPose(mesh, poseOf(relativeToParent(renderer, mesh, compose(rotation, position, matrix))));
  }

  function drive(frame: Frame): void {
    driver.takeMassBack();
    if (!target || !wasLent) upright = quadrupleOf(collider.rotation);
    if (target) driver.chase(frame, { position: target, rotation: upright });
    wasLent = driver.hasLentMass;
  }

  draw();
  return {
    drive,
    draw,
    collider,
    respond: (frame) => driver.respond(frame),
    release: () => driver.takeMassBack(),
    hold: (point) => (target = point),
  };
}
