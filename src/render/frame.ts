/** The timing of one rendered frame, relative to the simulation's fixed ticks. */
import { keptTime, ticksIn } from '../../systems/loop/frame-time.js';
import { drawFrame } from '../../systems/loop/tick.js';
import { inside } from '../handles/handle.js';
import type { SimulationHandle } from '../simulation.js';
import type { Simulation } from '../types/simulation.js';

export class Frame {
  /** How long the frame lasted, in s times `timeScale`: 0 while paused. */
  seconds: number = 0;
  /** That, or while paused, the time by which the game has stepped the simulation since the last frame. */
  passed: number = 0;
  /** The length of a tick, in s. */
  tick: number = 0;
  /** How far the simulation's last tick is behind the start of this frame, in s. */
  behind: number = 0;
  /** The time that this frame's ticks cover, in s: expected before `advance()`, and known after it. */
  span: number = 0;
  /** Whether a rigid-body engine runs the ticks, between the frames. */
  isDriven: boolean = false;

  /** The frame's time by the scene's clock. */
  private unscaled: number = 0;
  /** The simulation's time after the last frame. */
  private time: number = 0;
  private readonly simulation: Simulation;
  private readonly used: Map<object, unknown> = new Map();

  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  begin(seconds: number): void {
    const { settings } = this.simulation;
    const { clock, driver } = (this.simulation as SimulationHandle)[inside]('frame');
    this.isDriven = driver !== undefined;
    this.behind = Math.max(0, clock.buffer);
    this.unscaled = seconds;
    this.seconds = seconds * settings.timeScale;
    this.passed = this.seconds || Math.max(0, this.simulation.time - this.time);
    this.tick = 1 / settings.tickRate;
    const kept = keptTime(settings, this.behind, this.seconds);
    this.span = this.tick * ticksIn(settings, this.behind + kept);
    this.forget();
  }

  /** Has the scene read afresh. */
  forget(): void {
    this.used.clear();
  }

  advance(): void {
    const { simulation } = this;
    // With a rigid-body engine, the ticks have run since the last frame.
    const before = this.isDriven ? this.time : simulation.time;
    if (this.seconds > 0) simulation.advance(this.unscaled);
    // No time passes, but the game may have moved or teleported a character, and what he wears is drawn on him.
    else drawFrame((simulation as SimulationHandle)[inside]('frame'));
    // A listener may have disposed of it.
    if (!simulation.alive) return;
    this.time = simulation.time;
    this.span = Math.max(0, this.time - before);
  }

  /** True only for a frame's first call with this object, so that a shared skeleton is updated once. */
  isFirstUse(resource: object): boolean {
    if (this.used.has(resource)) return false;
    this.used.set(resource, undefined);
    return true;
  }

  hasUsed(resource: object): boolean {
    return this.used.has(resource);
  }

  /** What `read` returned in this frame's first call with this key. */
  once<Value>(key: object, read: () => Value): Value {
    if (!this.used.has(key)) this.used.set(key, read());
    return this.used.get(key) as Value;
  }
}
