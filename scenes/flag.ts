/** One flag, with each of the forces on it on a switch, and corners that can be moved. */
import { clip, FLAG_POINTS, flagOnPole } from './props.js';
import type { SceneDef } from './stage.js';

export const flag: SceneDef = {
  name: 'flag',
  title: 'Flag',
  hint: 'Drag the gold corners. Switch gravity, drag and wind in the panel.',
  view: { center: [0.1, 1.3, 0], size: [3.2, 3.1], azimuth: 14, elevation: 9 },
  uprightView: { size: [2.2, 3.1] },
  weather: { speed: 8, turbulence: 0.25 },
  clipsAddedCloth: true,
  featured: ['gravity', 'wind', 'windSpeed'],
  build(stage) {
    const { weather } = stage;
    const cloth = flagOnPole(stage, [-0.7, 2.5, 0], {});
    const corners = [0, FLAG_POINTS[0] * (FLAG_POINTS[1] - 1)].map((vertex) =>
      clip(stage, cloth, vertex, 0.045),
    );
    const homes = corners.map((corner) => corner.position);
    stage.actions.push({
      label: 'Reset the corners',
      run: () => corners.forEach((corner, i) => corner.moveTo(homes[i])),
    });

    const [damping, skinDrag, faceDrag] = (['damping', 'skinDrag', 'drag'] as const).map((field) =>
      stage.fabricField(cloth, field),
    );
    // Wind acts through the drag on the flag's faces, so that goes only when both switches are off.
    weather.onChange = () => (faceDrag.on = damping.on || weather.settings.on);
    stage.controls.push(
      {
        type: 'flag',
        key: 'drag',
        label: 'drag',
        get: () => damping.on,
        set(on) {
          damping.on = skinDrag.on = on;
          weather.set({});
        },
      },
      {
        type: 'flag',
        key: 'toAndFro',
        label: 'to and fro',
        derived: true,
        get: () => weather.settings.pattern === 'alternating',
        set: (on) => weather.set({ pattern: on ? 'alternating' : 'steady' }),
      },
    );
  },
};
