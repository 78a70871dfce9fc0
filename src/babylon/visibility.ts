/** What a Babylon scene shows, and from where. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { multiply } from '../../components/math/matrix.js';
import { tripleOf } from '../render/pose.js';
import type { Viewpoint } from '../render/renderer.js';

/** A mesh that has instances is often hidden, and drawn through them. */
export const isHidden = (mesh: Mesh): boolean =>
  (!mesh.isEnabled() || mesh.isVisible === false) && !mesh.instances?.length;

export function hide(mesh: Mesh): () => void {
  const { isVisible } = mesh;
  mesh.isVisible = false;
  return () => (mesh.isVisible = isVisible);
}

/** A camera with a rig, as in a headset, sees through the rig's cameras. */
export function viewpointsOf({ activeCameras, activeCamera }: Scene): Viewpoint[] {
  return (activeCameras?.length ? activeCameras : activeCamera ? [activeCamera] : [])
    .flatMap((camera) => (camera.rigCameras.length > 0 ? camera.rigCameras : [camera]))
    .map((camera) => ({
      viewProjection: multiply(camera.getViewMatrix().m, camera.getProjectionMatrix().m),
      position: tripleOf(camera.globalPosition),
    }));
}
