/** A scene in which any Babylon mesh becomes jelly or cloth: a knot at first, then whatever model is dropped. */
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { CreateTorusKnot } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { rail } from '../../scenes/props.js';
import { TEAL } from '../../scenes/palette.js';
import type { View } from '../../scenes/types.js';
import type { Body } from '../../src/index.js';
import type { SceneView, PlaygroundScene } from '../scene-view.js';
import { element, textOf } from '../page.js';
import { createPictureMaterial } from '../material-cache.js';
import { showAuthored, viewOf } from './model-authored.js';
import type { Model } from './model-file.js';

/** A model is scaled to this longest side, with its top at this height, in m. */
const [SIZE, TOP] = [1.1, 1.5];
/** The top fraction of its height that is pinned when it is cloth. */
const PINNED_FRACTION = 0.04;
/** A model that is less high than this fraction of its depth has no top to hang by, and hangs by its far edge. */
const LEVEL_FRACTION = 0.15;

function isLevel(mesh: Mesh): boolean {
  const { y, z } = mesh.getBoundingInfo().boundingBox.extendSize;
  return y < LEVEL_FRACTION * z;
}

function createMesh({ scene, materialCache }: SceneView, model: Model | undefined): Mesh {
  const mesh = model
    ? new Mesh('model', scene)
    : CreateTorusKnot('model', { radius: 1, tube: 0.36, radialSegments: 140, tubularSegments: 16 }, scene);
  model?.data.clone().applyToMesh(mesh);
  mesh.material = materialCache.get({ color: TEAL, glossy: true });
  if (model?.picture) {
    const { pixels, width, height } = model.picture;
    const texture = RawTexture.CreateRGBATexture(pixels, width, height, scene);
    texture.wrapU = texture.wrapV = Texture.WRAP_ADDRESSMODE;
    mesh.material = createPictureMaterial(scene, texture);
  }
  const { center, extendSize } = mesh.getBoundingInfo().boundingBox;
  const scale = SIZE / 2 / Math.max(...extendSize.asArray());
  mesh.scaling.setAll(scale);
  mesh.position.copyFrom(center).scaleInPlace(-scale).y += TOP - scale * extendSize.y;
  if (isLevel(mesh)) mesh.position.z -= scale * extendSize.z;
  return mesh;
}

function addBody({ billow }: SceneView, mesh: Mesh, form: string): Body {
  if (form === 'jelly') return billow.addSoftBody(mesh, { solid: { stiffness: 8e4 }, cells: 14 });
  const { maximum, extendSize } = mesh.getBoundingInfo().boundingBox;
  const axis = isLevel(mesh) ? 'z' : 'y';
  const least = maximum[axis] - 2 * PINNED_FRACTION * extendSize[axis];
  return billow.addCloth(mesh, { pins: (point) => point[axis] >= least });
}

const VIEW: View = { center: [0, 0.58, 0], size: [2.4, 2.45], azimuth: 15, elevation: 14 };

export const modelScene: PlaygroundScene = {
  name: 'model',
  title: 'Your model',
  hint: 'Drop a .glb or an .obj here, and it becomes jelly, cloth, or what its custom properties say.',
  view: VIEW,
  weather: { speed: 1.5, heading: 30, pattern: 'shifting' },
  build() {},
  setUpView(sceneView) {
    const { playground, stage } = sceneView;
    stage.actions.push({ label: 'Open a .glb or an .obj…', run: () => element('#file').click() });
    const authored = playground.model?.glb && playground.model;
    modelScene.view = authored ? viewOf(authored) : VIEW;
    if (authored) return sceneView.waitFor(showAuthored(sceneView, authored));
    rail(stage, [-0.95, TOP, 0], [0.95, TOP, 0]);
    let shown: { form: string; mesh: Mesh } | undefined;
    /** The new body is added before the old one is removed, so that a mesh that is refused changes nothing. */
    function rebuildBody(form: string, model: Model | undefined): void {
      const mesh = createMesh(sceneView, model);
      try {
        sceneView.registerBody('model', addBody(sceneView, mesh, form), mesh);
      } catch (error) {
        mesh.dispose();
        throw error;
      }
      shown?.mesh.dispose();
      shown = { form, mesh };
    }
    try {
      rebuildBody('jelly', playground.model);
    } catch {
      try {
        rebuildBody('cloth', playground.model);
      } catch (error) {
        playground.messages.problem(`This model can be neither jelly nor cloth. ${textOf(error)}`);
        rebuildBody('jelly', (playground.model = undefined));
      }
    }
    stage.controls.push({
      type: 'choice',
      key: 'form',
      label: 'make it',
      options: ['jelly', 'cloth'],
      get: () => shown!.form,
      set: (form) => rebuildBody(form, playground.model),
    });
  },
};
