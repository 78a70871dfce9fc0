/** Takes files that are dropped or chosen: an image dresses a body, a sound plays, and a model becomes a body. */
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import type { Figure } from './figure.js';
import { element, textOf } from './page.js';
import type { Playground } from './playground.js';
import { figureOn, rayAt } from './tools.js';

/** Pictures are scaled to a square of this many pixels. */
const PICTURE = 1024;
/** In bytes. */
const LARGEST = 100e6;

/** The pixels of an image, or nothing if the file is not one. An `img` reads more formats than a bitmap does. */
async function readPicture(file: File): Promise<Uint8ClampedArray | undefined> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(PICTURE, PICTURE).getContext('2d')!;
    canvas.fillStyle = 'white';
    canvas.fillRect(0, 0, PICTURE, PICTURE);
    canvas.drawImage(image, 0, 0, PICTURE, PICTURE);
    return canvas.getImageData(0, 0, PICTURE, PICTURE).data;
  } catch {
    return undefined;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

function wearPicture(playground: Playground, figure: Figure | undefined, pixels: Uint8ClampedArray): void {
  if (!figure?.body.alive || !figure.hasUvs)
    throw new Error('only a body with UVs, such as a cloth, can wear an image');
  figure.wearPicture(
    RawTexture.CreateRGBATexture(pixels, PICTURE, PICTURE, playground.studio.scene, true, true),
  );
  playground.change('body', figure.name);
}

async function take(playground: Playground, file: File, figure: Figure | undefined): Promise<void> {
  if (file.size > LARGEST) throw new Error(`it is larger than ${LARGEST / 1e6} MB`);
  const showing = (name: string): boolean => playground.exhibit.stage.def.name === name;
  if (/\.(glb|obj)$/i.test(file.name)) {
    const { readModel } = await import('./extras/model-file.js');
    playground.model = await readModel(file, playground.studio.scene);
    return showing('model') ? playground.reset() : void playground.open('model');
  }
  const pixels = await readPicture(file);
  if (pixels) return wearPicture(playground, figure, pixels);
  const recording = await playground.sound.decode(file);
  if (!recording)
    throw new Error('it is not an image, a sound, a .glb or an .obj that this browser can read');
  if (!showing('audio')) playground.open('audio');
  playground.sound.playRecording(recording);
}

export function connectFiles(playground: Playground): void {
  function receive(file: File | undefined, figure: Figure | undefined): void {
    if (!file) return;
    take(playground, file, figure ?? playground.exhibit.active).catch((error: unknown) =>
      playground.messages.problem(`Cannot use ${file.name.slice(0, 60)}: ${textOf(error).slice(0, 300)}`),
    );
  }
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const { exhibit } = playground;
    receive(
      event.dataTransfer?.files[0],
      figureOn(exhibit, rayAt(exhibit, { x: event.clientX, y: event.clientY }))?.figure,
    );
  });
  const chooser = element<HTMLInputElement>('#file');
  chooser.addEventListener('change', () => {
    receive(chooser.files?.[0], undefined);
    // Or choosing the same file again would be no change.
    chooser.value = '';
  });
}
