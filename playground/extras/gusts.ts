/** The gusts scene, with its script written on the page and the wind drawn as arrows. */
import { GUST_LOOP, GUST_SCRIPT, gusts } from '../../scenes/gusts.js';
import type { PlaygroundScene } from '../scene-view.js';
import { create, element } from '../page.js';

export const gustsScene: PlaygroundScene = {
  ...gusts,
  featured: ['arrows'],
  setUpView(sceneView) {
    sceneView.showsWind = true;
    const lines = GUST_SCRIPT.map(({ zone, delay, duration, velocity }) =>
      create(
        'div',
        `${zone}.gust({ delay: ${delay}, duration: ${duration}, velocity: [${velocity.join(', ')}] })`,
      ),
    );
    const clock = create('div');
    element('#card').replaceChildren(clock, ...lines);
    sceneView.onClose(() => element('#card').replaceChildren());
    sceneView.onFrame(() => {
      const time = sceneView.stage.simulation.time % GUST_LOOP;
      clock.textContent = `// ${time.toFixed(1)} s of ${GUST_LOOP}`;
      GUST_SCRIPT.forEach(({ delay, duration }, i) =>
        lines[i].classList.toggle('now', time >= delay && time < delay + duration),
      );
    });
  },
};
