/** A scene in which any Babylon mesh becomes jelly or cloth: a knot at first, then whatever model is dropped. */
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { CreateTorusKnot } from '@babylonjs/core/Meshes/Builders/torusKnotBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { rail } from '../../scenes/furniture.js';
import { TEAL } from '../../scenes/palette.js';
import type { Body } from '../../src/index.js';
import type { Exhibit, PlaygroundScene } from '../exhibit.js';
import { element, textOf } from '../page.js';
import { createPictureMaterial } from '../wardrobe.js';
import type { Model } from './model-file.js';

/** A model is scaled to this longest side, with its top at this height, in m. */
const [SIZE, TOP] = [1.1, 1.5];
/** The share of its height that cloth is hung by. */
const HUNG = 0.04;

function createMesh({ scene, wardrobe }: Exhibit, model: Model | undefined): Mesh {
  const mesh = model
    ? new Mesh('model', scene)
    : CreateTorusKnot('model', { radius: 1, tube: 0.36, radialSegments: 140, tubularSegments: 16 }, scene);
  model?.data.clone().applyToMesh(mesh);
  mesh.material = wardrobe.wear({ color: TEAL, glossy: true });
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
  return mesh;
}

function addBody({ billow }: Exhibit, mesh: Mesh, form: string): Body {
  if (form === 'jelly') return billow.addSoftBody(mesh, { solid: { stiffness: 8e4 }, cells: 14 });
  const { maximum, extendSize } = mesh.getBoundingInfo().boundingBox;
  const lowestPin = maximum.y - 2 * HUNG * extendSize.y;
  return billow.addCloth(mesh, { pins: ({ y }) => y >= lowestPin });
}

export const modelScene: PlaygroundScene = {
  name: 'model',
  title: 'Your model',
  hint: 'Drop a .glb or an .obj here, and it becomes jelly or cloth.',
  view: { center: [0, 0.72, 0], size: [2.3, 2.2], azimuth: 15, elevation: 14 },
  weather: { speed: 1.5, heading: 30, pattern: 'shifting' },
  build: (stage) => rail(stage, [-0.95, TOP, 0], [0.95, TOP, 0]),
  furnish(exhibit) {
    const { playground, stage } = exhibit;
    let shown: { form: string; mesh: Mesh } | undefined;
    /** The new body comes before the old one goes, so that a mesh that is refused changes nothing. */
    function become(form: string, model: Model | undefined): void {
      const mesh = createMesh(exhibit, model);
      try {
        exhibit.adopt('model', addBody(exhibit, mesh, form), mesh);
      } catch (error) {
        mesh.dispose();
        throw error;
      }
      shown?.mesh.dispose();
      shown = { form, mesh };
    }
    try {
      become('jelly', playground.model);
    } catch (error) {
      playground.messages.problem(`This model cannot be jelly. ${textOf(error)}`);
      try {
        become('cloth', playground.model);
      } catch {
        become('jelly', (playground.model = undefined));
      }
    }
    stage.controls.push({
      type: 'choice',
      key: 'form',
      label: 'make it',
      options: ['jelly', 'cloth'],
      get: () => shown!.form,
      set: (form) => become(form, playground.model),
    });
    stage.actions.push({ label: 'Open a .glb or an .obj…', run: () => element('#file').click() });
  },
};
