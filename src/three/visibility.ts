/** What a three.js scene shows, and from where. */
import type { ArrayCamera, Camera, Object3D } from 'three';
import { invert, multiply, translationOf } from '../../components/math/matrix.js';
import type { Viewpoint } from '../render/renderer.js';
import { worldMatrixOf } from './transforms.js';

export const isHidden = (node: Object3D): boolean =>
  !node.visible || (node.parent !== null && isHidden(node.parent));

/** An `ArrayCamera`, as in a headset, sees through its cameras, whose world matrices are set for them. */
export function viewpointsOf(camera: Camera | undefined): Viewpoint[] {
  if (!camera) return [];
  const { cameras } = camera as ArrayCamera;
  if (!cameras?.length) worldMatrixOf(camera);
  return (cameras?.length ? cameras : [camera]).map(
    ({ matrixWorld, projectionMatrix, zoom = 1 }: Camera & { zoom?: number }) => ({
      zoom,
      position: translationOf(matrixWorld.elements),
      viewProjection: multiply(invert(matrixWorld.elements), projectionMatrix.elements),
    }),
  );
}
