/** What a Babylon scene shows, and from where. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { multiply } from '../../components/math/matrix.js';
import { override } from '../render/override.js';
import { tripleOf } from '../render/pose.js';
import type { Viewpoint } from '../render/renderer.js';

/** A mesh that has instances is often hidden, and drawn through them. */
export const isHidden = (mesh: Mesh): boolean =>
  (!mesh.isEnabled() || mesh.isVisible === false) && !mesh.instances?.length;

/** A hierarchy's bounds count hidden meshes too, so the proxy takes those of the mesh that it carries. */
export function withdraw(proxy: Mesh, carried: Mesh): () => void {
  const { isVisible, isPickable } = proxy;
  Object.assign(proxy, { isVisible: false, isPickable: false });
  override(proxy, 'getBoundingInfo', () => carried.getBoundingInfo());
  return () => {
    Object.assign(proxy, { isVisible, isPickable });
    Reflect.deleteProperty(proxy, 'getBoundingInfo');
  };
}

/** A camera with a rig, as in a headset, sees through the rig's cameras. */
export function viewpointsOf({ activeCameras, activeCamera }: Scene): Viewpoint[] {
  return (activeCameras?.length ? activeCameras : activeCamera ? [activeCamera] : [])
    .flatMap((camera) => (camera.rigCameras.length > 0 ? camera.rigCameras : [camera]))
    .map((camera) => ({
      viewProjection: multiply(camera.getViewMatrix().m, camera.getProjectionMatrix().m),
      position: tripleOf(camera.globalPosition),
      zoom: 1,
    }));
}
