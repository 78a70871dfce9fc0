/** Starts the page: reads its URL, makes the engine, and connects the playground to its controls. */
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { catalog } from './catalog.js';
import { connectToolbar } from './toolbar.js';
import { connectFiles } from './files.js';
import { GustEditor } from './gust-editor.js';
import { connectKeyboard } from './keyboard.js';
import { element, Messages, textOf } from './page.js';
import { Panel } from './panel.js';
import { Playground } from './playground.js';
import { ignored } from './settings.js';
import { createEngine, type Margins } from './environment.js';
import { Tools } from './tools.js';

/** The settings that are read once, at the start, each with its default first. */
const PAGE_OPTIONS: Record<string, string[]> = {
  renderer: ['webgl', 'webgpu'],
  ui: ['true', 'false'],
  clock: ['real', 'manual'],
};

/** A higher pixel ratio costs time and is hardly visible. */
const MAX_PIXEL_RATIO = 2;

/** Takes the page's own settings out of a link. */
function takePageSettings(link: URLSearchParams, problems: string[]): Map<string, string> {
  const taken = new Map<string, string>();
  for (const [key, options] of Object.entries(PAGE_OPTIONS)) {
    const text = link.get(key) ?? options[0];
    link.delete(key);
    if (!options.includes(text)) problems.push(ignored(key, text, `it must be one of ${options.join(', ')}`));
    else if (text !== options[0]) taken.set(key, text);
  }
  return taken;
}

async function startEngine(page: Map<string, string>, problems: string[]): Promise<AbstractEngine> {
  try {
    return await createEngine(element('#view'), page.get('renderer') ?? 'webgl');
  } catch (error) {
    if (!page.delete('renderer')) throw error;
    problems.push(`${textOf(error)}, so this is WebGL2.`);
    return startEngine(page, problems);
  }
}

function marginsOf(panel: Panel): Margins {
  const shown = (...selectors: string[]): DOMRect[] =>
    selectors.map((selector) => element(selector).getBoundingClientRect()).filter(({ height }) => height > 0);
  return {
    top: Math.max(0, ...shown('.bar', '#hint').map(({ bottom }) => bottom)),
    right: panel.covered,
    bottom: Math.max(0, ...shown('#gusts', '#toolbar').map(({ top }) => innerHeight - top)),
  };
}

async function start(messages: Messages): Promise<void> {
  const link = new URLSearchParams(location.search);
  const problems: string[] = [];
  const page = takePageSettings(link, problems);
  document.body.classList.toggle('bare', page.has('ui'));
  const engine = await startEngine(page, problems);
  const playground = new Playground(engine, messages, [...page]);
  const panel = new Panel(playground);
  new Tools(playground).connect();
  connectToolbar(playground);
  connectKeyboard(playground);
  connectFiles(playground);
  new GustEditor(playground);

  let framed: unknown[] = [];
  /** Frames a scene that has opened or been reset, or a new shape of canvas. Otherwise the camera is the user's. */
  function frame(): void {
    const { sceneView, environment } = playground;
    const { clientWidth, clientHeight } = element('#view');
    const subject = [sceneView, clientWidth, clientHeight > clientWidth, sceneView.showsGusts];
    if (subject.some((part, i) => part !== framed[i]))
      environment.frame(sceneView.stage.def, marginsOf(panel));
    framed = subject;
  }
  function resize(): void {
    engine.setHardwareScalingLevel(1 / Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    frame();
  }
  playground.onChange.add(frame);

  const name = link.get('scene') ?? catalog[0].name;
  link.delete('scene');
  problems.push(...playground.open(name, [...link]));
  if (problems.length > 0) messages.problem(problems.slice(0, 5).join('\n'));
  resize();
  addEventListener('resize', resize);
  // The open panel takes part of a small window from the canvas.
  new ResizeObserver(resize).observe(element('#view'));
  if (!page.has('clock')) engine.runRenderLoop(() => playground.render(!playground.paused));
  Object.assign(window, { playground });
}

const messages = new Messages();
addEventListener('error', ({ message }) => messages.problem(message));
start(messages).catch((error: unknown) => messages.fatal(`The playground cannot start: ${textOf(error)}`));
