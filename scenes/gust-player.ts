/** Plays a script of gusts over and over, each gust in a wind zone of its own. */
import type { GustDef, Simulation, Wind } from '../src/index.js';
import { callsOf, codeOf, type GustScript } from './gust-script.js';

export class GustPlayer {
  readonly #simulation: Simulation;
  /** See `callsOf`. */
  readonly #reach: number;
  #script: GustScript = { period: 10, gusts: [] };
  #enabled: boolean = true;
  #zones: [Wind, GustDef][] = [];
  #playedAt: number = 0;

  constructor(simulation: Simulation, reach: number) {
    this.#simulation = simulation;
    this.#reach = reach;
    const repeat = (): void => {
      if (simulation.time >= this.#playedAt + this.#script.period) this.#play();
    };
    simulation.addSystem({ name: 'gusts', run: repeat }, { after: 'renderSync' });
  }

  get script(): GustScript {
    return this.#script;
  }

  /** How far into the script it is, in s. */
  get time(): number {
    return this.#simulation.time - this.#playedAt;
  }

  get code(): string {
    return codeOf(this.#script, this.#reach);
  }

  /** Starts the changed script from its beginning. */
  set(changes: Partial<GustScript>): void {
    this.#script = { ...this.#script, ...changes };
    for (const [zone] of this.#zones) zone.remove();
    this.#zones = (this.#enabled ? this.#script.gusts : []).map((each) => {
      const { zone, gust } = callsOf(each, this.#reach);
      return [this.#simulation.addWind(zone), gust];
    });
    this.#play();
  }

  enable(enabled: boolean): void {
    if (enabled === this.#enabled) return;
    this.#enabled = enabled;
    this.set({});
  }

  #play(): void {
    this.#playedAt = this.#simulation.time;
    for (const [zone, gust] of this.#zones) zone.gust(gust);
  }
}
