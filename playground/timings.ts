/** The panel's Time tab: what each key of the profile costs a frame, and how much is being simulated. */
import type { TabPageApi } from 'tweakpane';
import type { SceneView } from './scene-view.js';

/** The weight of each new frame in a running mean. A browser's clock is too coarse to time one frame. */
const SMOOTHING = 0.05;
const COUNTS = ['bodies', 'awakeBodies', 'particles', 'springs', 'tetrahedra'] as const;

export function addTimings(page: TabPageApi, { stage: { simulation }, scene }: SceneView): void {
  const rows = ['prepare', ...simulation.systems.map(({ name }) => name), 'heuristics', 'finalize', 'total'];
  const times = Object.fromEntries(rows.map((name) => [name, 0]));
  const counts = { 'frames a second': 0, ...Object.fromEntries(COUNTS.map((name) => [name, 0])) };
  let frames = 0;

  const observer = scene.onBeforeRenderObservable.add(() => {
    if (!simulation.alive || !page.selected) return;
    const { stats } = simulation;
    const latest = {
      ...stats.systems,
      total: Object.values(stats.systems).reduce((sum, time) => sum + time, 0),
    };
    const weight = Math.max(SMOOTHING, 1 / ++frames);
    for (const [name, time] of Object.entries(latest)) times[name] += weight * (time - times[name]);
    Object.assign(counts, Object.fromEntries(COUNTS.map((name) => [name, stats[name]])));
    counts['frames a second'] = scene.getEngine().getFps();
  });
  page.controller.viewProps.handleDispose(() => scene.onBeforeRenderObservable.remove(observer));

  const addRows = (values: Record<string, number>, format: (value: number) => string): void => {
    for (const name of Object.keys(values))
      page.addBinding(values, name, { readonly: true, format }).element.dataset.key = name;
  };
  addRows(times, (time) => `${time.toFixed(2)} ms`);
  page.addBlade({ view: 'separator' });
  addRows(counts, (count) => Math.round(count).toLocaleString('en'));
}
