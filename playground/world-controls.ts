/** The settings that every scene has: its wind, its air and solver, and what the toolbar switches. */
import { seeded, turn } from '../scenes/maths.js';
import { square } from '../scenes/meshes.js';
import type { Control, Appearance, Range, Tool, Triple, WeatherSettings } from '../scenes/types.js';
import type { SceneView } from './scene-view.js';

const TOOLS: readonly Tool[] = ['sphere', 'tetrahedron', 'grab', 'cut', 'pin'];
const EXTRA_PATTERNS: Appearance['pattern'][] = ['tartan', 'argyle', 'gingham', 'chevron'];

export function worldControls(sceneView: SceneView): Control[] {
  const { simulation, weather } = sceneView.stage;
  const { gravity } = simulation.settings;
  const windSlider = (
    key: string,
    label: string,
    field: 'speed' | 'heading' | 'turbulence',
    range: Range,
  ): Control => ({
    type: 'number',
    key,
    label,
    ...range,
    get: () => weather.settings[field],
    set: (value) => weather.set({ [field]: value }),
  });
  const slider = (key: 'airDensity' | 'substeps' | 'iterations', label: string, range: Range): Control => ({
    type: 'number',
    key,
    label,
    ...range,
    get: () => simulation.settings[key],
    set: (value) => simulation.set({ [key]: value }),
  });
  return [
    {
      type: 'flag',
      key: 'wind',
      label: 'wind',
      get: () => weather.settings.on,
      set: (on) => weather.set({ on }),
    },
    windSlider('windSpeed', 'wind m/s', 'speed', { min: 0, max: 25 }),
    windSlider('windHeading', 'heading °', 'heading', { min: -180, max: 180, integer: true }),
    windSlider('turbulence', 'turbulence', 'turbulence', { min: 0, max: 1 }),
    {
      type: 'choice',
      key: 'windPattern',
      label: 'pattern',
      options: ['steady', 'shifting', 'alternating'],
      get: () => weather.settings.pattern,
      set: (pattern) => weather.set({ pattern: pattern as WeatherSettings['pattern'] }),
    },
    {
      type: 'flag',
      key: 'arrows',
      label: 'wind arrows',
      get: () => sceneView.showsWind,
      set: (on) => (sceneView.showsWind = on),
    },
    {
      type: 'flag',
      key: 'gravity',
      label: 'gravity',
      get: () => simulation.settings.gravity.y !== 0,
      set: (on) => simulation.set({ gravity: on ? gravity : [0, 0, 0] }),
    },
    slider('airDensity', 'air kg/m³', { min: 0, max: 5 }),
    slider('substeps', 'substeps', { min: 1, max: 200, integer: true }),
    slider('iterations', 'iterations', { min: 1, max: 20, integer: true }),
    extraCloths(sceneView),
  ];
}

/** How many cloths have been dropped on the scene. Each falls in the same way every time, so a link can replay it. */
function extraCloths({ stage }: SceneView): Control {
  const { center, size } = stage.def.view;
  const side = Math.min(1.2, 0.5 * size[1]);
  let count = 0;
  function add(): void {
    const random = seeded(count + 1);
    const position: Triple = [
      center[0] + 0.3 * side * (random() - 0.5),
      center[1] + 0.45 * size[1] + 0.06 * count,
      center[2],
    ];
    const def = { mesh: square(side, 28), position, rotation: turn([0, 1, 0], 90 * random()), tearing: true };
    stage.cloth(`extra${count + 1}`, def, { pattern: EXTRA_PATTERNS[count % EXTRA_PATTERNS.length] });
    count++;
  }
  return {
    type: 'number',
    key: 'extra',
    label: 'added cloths',
    min: 0,
    max: 12,
    integer: true,
    get: () => count,
    set(wanted) {
      while (count < wanted) add();
      for (; count > wanted; count--) stage.body(`extra${count}`).remove();
    },
  };
}

/** These have no row among the others: the toolbar and the top of the Body tab show them. */
export function pageControls(sceneView: SceneView): Control[] {
  const { playground, stage } = sceneView;
  return [
    {
      type: 'flag',
      key: 'paused',
      label: 'paused',
      get: () => playground.paused,
      set: (on) => (playground.paused = on),
    },
    {
      type: 'choice',
      key: 'tool',
      label: 'tool',
      options: TOOLS,
      get: () => sceneView.tool,
      set(tool) {
        if (tool === 'sphere' || tool === 'tetrahedron') stage.hold(tool);
        sceneView.tool = tool as Tool;
      },
    },
    {
      type: 'choice',
      key: 'body',
      label: 'active body',
      get options() {
        return sceneView.bodies.map(({ name }) => name);
      },
      get: () => sceneView.active?.name ?? '',
      set: (chosen) => (sceneView.active = sceneView.bodies.find(({ name }) => name === chosen)),
    },
  ];
}
