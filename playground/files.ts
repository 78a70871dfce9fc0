/** Takes files that are dropped or chosen: an image textures a body, a sound plays, and a model becomes a body. */
import { OWN, type BodyEntry } from './body-entry.js';
import { element, textOf } from './page.js';
import type { Playground } from './playground.js';
import { bodyOn, rayAt } from './tools.js';

/** Pictures are scaled to a square of this many pixels. */
const PICTURE = 1024;
/** In bytes. */
const LARGEST = 100e6;

/** The pixels of an image, or nothing if the file is not one. An `img` reads more formats than a bitmap does. */
async function readPicture(file: File): Promise<ImageData | undefined> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(PICTURE, PICTURE).getContext('2d')!;
    canvas.fillStyle = 'white';
    canvas.fillRect(0, 0, PICTURE, PICTURE);
    canvas.drawImage(image, 0, 0, PICTURE, PICTURE);
    return canvas.getImageData(0, 0, PICTURE, PICTURE);
  } catch {
    return undefined;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

function applyImage(playground: Playground, entry: BodyEntry | undefined, image: ImageData): void {
  if (!entry?.body.alive || !entry.hasUvs) throw new Error('this body has no UVs to lay an image on');
  entry.wear(image);
  entry.setAppearance(OWN, OWN);
  playground.change('body', entry.name);
}

async function take(playground: Playground, file: File, entry: BodyEntry | undefined): Promise<void> {
  if (file.size > LARGEST) throw new Error(`it is larger than ${LARGEST / 1e6} MB`);
  const showing = (name: string): boolean => playground.sceneView.stage.def.name === name;
  if (/\.(glb|obj)$/i.test(file.name)) {
    const { readModel } = await import('./extras/model-file.js');
    playground.model = await readModel(file, playground.environment.scene);
    return showing('model') ? playground.reset() : void playground.open('model');
  }
  const pixels = await readPicture(file);
  if (pixels) return applyImage(playground, entry, pixels);
  const recording = await playground.sound.decode(file);
  if (!recording)
    throw new Error('it is not an image, a sound, a .glb or an .obj that this browser can read');
  if (!showing('audio')) playground.open('audio');
  playground.sound.playRecording(recording);
}

export function connectFiles(playground: Playground): void {
  function receive(files: FileList | null | undefined, entry: BodyEntry | undefined): void {
    if (!files?.length) return;
    if (files.length > 1) return playground.messages.problem(`Drop one file at a time, not ${files.length}.`);
    const file = files[0];
    take(playground, file, entry ?? playground.sceneView.active).catch((error: unknown) =>
      playground.messages.problem(`Cannot use ${file.name.slice(0, 60)}: ${textOf(error).slice(0, 300)}`),
    );
  }
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    const { sceneView } = playground;
    receive(
      event.dataTransfer?.files,
      bodyOn(sceneView, rayAt(sceneView, { x: event.clientX, y: event.clientY }))?.entry,
    );
  });
  const chooser = element<HTMLInputElement>('#file');
  chooser.addEventListener('change', () => {
    receive(chooser.files, undefined);
    // Without this, choosing the same file again would fire no event.
    chooser.value = '';
  });
}
