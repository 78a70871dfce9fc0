/** The settings that every scene has: its wind, its air and solver, and what the toolbar switches. */
import { endOf, PERIOD, readGusts, writeGusts } from '../scenes/gust-script.js';
import type { Control, Range, Tool, WeatherSettings } from '../scenes/types.js';
import { MAX_SUBSTEPS } from './explanations.js';
import { extraCloths } from './extra-cloths.js';
import type { SceneView } from './scene-view.js';

const TOOLS: readonly Tool[] = ['sphere', 'tetrahedron', 'grab', 'cut', 'pin'];

export function worldControls(sceneView: SceneView): Control[] {
  const { simulation, weather } = sceneView.stage;
  const { gravity } = simulation.settings;
  let debugging = false;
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
      key: 'debug',
      label: 'debug view',
      get: () => debugging,
      set: (on) => {
        sceneView.billow.debug(on ? undefined : false);
        debugging = on;
      },
    },
    {
      type: 'flag',
      key: 'gravity',
      label: 'gravity',
      get: () => simulation.settings.gravity.y !== 0,
      set: (on) => simulation.set({ gravity: on ? gravity : [0, 0, 0] }),
    },
    slider('airDensity', 'air kg/m³', { min: 0, max: 5 }),
    slider('substeps', 'substeps', { min: 1, max: MAX_SUBSTEPS, integer: true }),
    slider('iterations', 'iterations', { min: 1, max: 20, integer: true }),
    extraCloths(sceneView.stage),
  ];
}

/** These have no row among the others: the toolbar, the timeline and the top of the Body tab show them. */
export function pageControls(sceneView: SceneView): Control[] {
  const { playground, stage } = sceneView;
  const { gusts } = stage.weather;
  return [
    {
      type: 'flag',
      key: 'timeline',
      label: 'timeline',
      get: () => sceneView.showsGusts,
      set: (on) => (sceneView.showsGusts = on),
    },
    {
      type: 'text',
      key: 'gusts',
      label: 'gusts',
      get: () => writeGusts(gusts.script.gusts),
      set(text) {
        const script = readGusts(text);
        const end = endOf(script);
        gusts.set({
          gusts: script,
          period: end > gusts.script.period ? Math.ceil(end) : gusts.script.period,
        });
      },
    },
    {
      type: 'number',
      key: 'gustPeriod',
      label: 'repeats every s',
      ...PERIOD,
      get: () => gusts.script.period,
      set(period) {
        const end = endOf(gusts.script.gusts);
        if (period < end)
          throw new Error(`The last gust ends at ${end} s. Move or remove it to repeat sooner than that.`);
        gusts.set({ period });
      },
    },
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
