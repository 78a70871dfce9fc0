/** The wind that every scene has, as a few settings that the panel can change. */
import { alternatingWind, shiftingWind, type Simulation, type Vec3, type Wind } from '../src/index.js';
import { GustPlayer } from './gust-player.js';
import { along, level } from './maths.js';
import type { Triple, WeatherSettings } from './types.js';

const CALM: WeatherSettings = { on: true, speed: 0, heading: 0, pattern: 'steady', turbulence: 0.25 };

/** The height of the box of wind above a shelter, and its width, in m. */
const SKY = 200;

export class Weather {
  readonly settings: WeatherSettings;
  readonly gusts: GustPlayer;
  /** Called after each change. */
  onChange: (() => void) | undefined;
  readonly #simulation: Simulation;
  /** Each zone, with its fraction of the speed. */
  #layers: [Wind, number][];

  /** `width` is the scene's, in m. */
  constructor(simulation: Simulation, width: number, settings: Partial<WeatherSettings> = {}) {
    this.gusts = new GustPlayer(simulation, width / 2);
    this.#simulation = simulation;
    this.settings = { ...CALM };
    this.#layers = [[simulation.addWind({ velocity: [0, 0, 0] }), 1]];
    this.set(settings);
  }

  set(changes: Partial<WeatherSettings>): void {
    const { on, speed, turbulence } = Object.assign(this.settings, changes);
    for (const [zone, share] of this.#layers)
      zone.set({ velocity: this.#velocity(on ? speed * share : 0), turbulence });
    this.gusts.enable(on);
    this.onChange?.();
  }

  /** Leaves only a fraction of the wind below a height in m, as a hedge would. */
  shelter(height: number, share: number): void {
    const region = { center: [0, height + SKY / 2, 0], size: [SKY, SKY, SKY] } as const;
    const aloft = this.#simulation.addWind({ velocity: [0, 0, 0], region, falloff: 0.3, seed: 1 });
    this.#layers = [
      [this.#layers[0][0], share],
      [aloft, 1 - share],
    ];
    this.set({});
  }

  /** A gust of some fraction of the speed, turned by some degrees from the heading. */
  gust(fraction: number, veer: number, duration: number): void {
    const { on, speed, heading } = this.settings;
    if (!on) return;
    for (const [zone, share] of this.#layers)
      zone.gust({ velocity: level(heading + veer, fraction * speed * share), duration });
  }

  #velocity(speed: number): Vec3 | ((time: number) => Vec3) {
    const { heading, pattern } = this.settings;
    const prevailing = level(heading, speed);
    if (pattern === 'steady' || speed === 0) return prevailing;
    if (pattern === 'alternating') return alternatingWind({ velocity: prevailing, period: 8 });
    const shift = shiftingWind({ maxSpeed: speed / 2, seed: 3 });
    return (time: number): Triple => {
      const { x, y, z } = shift(time);
      return along(prevailing, [x, y, z]);
    };
  }
}
