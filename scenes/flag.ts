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
  featured: ['gravity', 'wind', 'windSpeed'],
  build(stage) {
    const { simulation, weather } = stage;
    const cloth = flagOnPole(stage, [-0.7, 2.5, 0], {});
    const corners = [0, FLAG_POINTS[0] * (FLAG_POINTS[1] - 1)].map((vertex) =>
      clip(stage, cloth, vertex, 0.045),
    );
    const homes = corners.map((corner) => corner.position);
    stage.actions.push({
      label: 'Reset the corners',
      run: () => corners.forEach((corner, i) => corner.moveTo(homes[i])),
    });

    const { damping, skinDrag } = cloth.settings.fabric!;
    const { airDensity } = simulation.settings;
    let drag = true;
    // Wind acts through the air, so the air's density is 0 only when both switches are off.
    weather.onChange = () => simulation.set({ airDensity: drag || weather.settings.on ? airDensity : 0 });
    stage.controls.push(
      {
        type: 'flag',
        key: 'drag',
        label: 'drag',
        get: () => drag,
        set(on) {
          drag = on;
          cloth.set({ fabric: on ? { damping, skinDrag } : { damping: 0, skinDrag: 0 } });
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
