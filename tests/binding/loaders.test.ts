import { expect, inject, it } from 'vitest';
import { bannerGlb } from '../support/glb.js';
import { stage } from './stage.js';

async function load(glb: Buffer, scene: any) {
  if (inject('renderer' as never) === 'three') {
    const { GLTFLoader } = await import('three/examples/jsm/loaders/GLTFLoader.js');
    const file = await new GLTFLoader().parseAsync(new Uint8Array(glb).buffer, '');
    return scene.add(file.scene) && file.scene;
  }
  await import('@babylonjs/loaders/glTF/2.0/glTFLoader.js');
  await import('@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js');
  const { registerGLTFExtension } =
    await import('@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry.js');
  const { ImportMeshAsync } = await import('@babylonjs/core/Loading/sceneLoader.js');
  registerGLTFExtension(
    'billow',
    false,
    (await import('../../src/babylon/custom-attributes.js')).customAttributes,
  );
  return (await ImportMeshAsync(new Uint8Array(glb), scene, { pluginExtension: '.glb' })).meshes[0];
}

// The loaders need the newest Babylon.
it.skipIf(process.env.BILLOW_OLDEST)(
  "a file from the renderer's own loader sets itself up, pinned by its paint",
  async () => {
    const { billow, scene, frames }: any = stage();
    const glb = bannerGlb({ billow: '{"type": "cloth", "fabric": "silk", "pins": {"attribute": "_PIN"}}' });
    const { bodies } = billow.addModel(await load(glb, scene));
    frames(10);
    expect(
      bodies.map((body: any) => [body.particleCount, body.pinned().length, body.drawnBounds().max.y]),
    ).toEqual([[6, 2, 2]]);
  },
);
