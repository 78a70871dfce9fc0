/** Joins a simulation to a rigid-body engine, whose steps then run the ticks. */
import { FIRST_PACE } from '../../components/settings.js';
import { LONGEST_FRAME } from '../../kernels/tolerances/prepare.js';
import { followTeleports } from '../../systems/prepare/kinematics/attached-pins.js';
import { keepInReach } from '../../systems/prepare/kinematics/reach.js';
import { isLive } from '../../systems/loop/lifecycle.js';
import { guardCallback, type Driver, type State } from '../../systems/runtime/state.js';
import { beginFrame, tick as runTick } from '../../systems/loop/tick.js';
import { BillowError } from '../errors.js';
import { checkIdle, inside } from '../handles/handle.js';
import { exclusively, SimulationHandle } from '../simulation.js';
import type { Collider } from '../types/collider.js';
import type { RigidEngine, RigidLink } from '../types/rigid.js';
import type { Simulation } from '../types/simulation.js';
import { number, parse, refusal, vec3 } from '../validate.js';
import { addFrame, addStep, drawnLag, lockedLead, timeToPoses } from './frames.js';
import { catchUp, readMotion } from './mirror.js';
import { Mirrors } from './mirrors.js';
import { Step } from './step.js';
import { LONGEST_STEP, SEARCH_MARGIN, SETTLING_MARGIN, STEP_ROUNDING } from './tolerances.js';

const METHODS = 'timeStep gravity findBodies describe motionOf setVelocity setPose adjust'.split(' ');
const stepLength = number(0, LONGEST_STEP);
const fraction = number(0, 1);

/** How long after the engine's time the last tick ends, in s. The clock's buffer is the rest of that tick. */
function leadOf({ clock, settings }: State): number {
  return clock.buffer * settings.tickRate > STEP_ROUNDING
    ? Math.max(0, 1 / settings.tickRate - clock.buffer)
    : 0;
}

/** An adapter of Billow's own may ask to be told when it is connected, has stepped, and is let go. */
interface WatchingEngine extends RigidEngine {
  /** See `Timing`. */
  readonly stiction?: number;
  readonly bouncesLate?: boolean;
  watch?(): void;
  stepped?(): void;
  unwatch?(): void;
}

/** @internal */
export class Link implements RigidLink {
  /** While it is false, `advance()` runs the ticks, as when the game has switched the engine off. */
  running: boolean = true;
  readonly #simulation: SimulationHandle;
  readonly #engine: WatchingEngine;
  readonly #mirrors: Mirrors;
  #disposed = false;
  #blend: number | undefined;
  /** Between `beforeStep` and `afterStep`: the step, and what the game's callbacks threw in its ticks. */
  #step: Step | undefined;
  #errors: unknown[] = [];
  readonly #driver: Driver;

  constructor(simulation: Simulation, engine: WatchingEngine, call: string) {
    if (!(simulation instanceof SimulationHandle))
      throw refusal(call, 'simulation', 'a Simulation, such as billow.simulation', simulation);
    for (const name of METHODS as (keyof RigidEngine)[])
      if (typeof engine?.[name] !== 'function')
        throw refusal(call, `engine.${name}`, 'a function', engine?.[name]);
    const state = simulation[inside](call);
    checkIdle(state, call);
    if (state.driver)
      throw new BillowError('busy', `${call}: this simulation already has a rigid-body engine`);
    this.#simulation = simulation;
    this.#engine = engine;
    this.#mirrors = new Mirrors(engine);
    this.#mirrors.adopt(state);
    if (this.#mirrors.byId.size === 0) Object.assign(state.clock, { buffer: 0, pace: { ...FIRST_PACE } });
    state.driver = this.#driver = this.#driverOf(state);
    engine.watch?.();
  }

  get blend(): number | undefined {
    return this.#blend;
  }

  set blend(value: number | undefined) {
    this.#blend = value === undefined ? value : parse(fraction, value, 'link', 'blend');
  }

  get alive(): boolean {
    return !this.#disposed && this.#simulation.alive;
  }

  colliderOf(id: number): Collider {
    const mirror = this.#mirrors.of(this.#idle('link.colliderOf'), id);
    if (!mirror) throw refusal('link.colliderOf', 'body', 'in the engine, with a finite pose', id);
    mirror.coupling.lifetime = -1;
    return mirror.handle as Collider;
  }

  /** Takes the body's next move for a teleport, however short. */
  expectTeleport(id: number): void {
    const mirror = this.#mirrors.byId.get(id);
    if (mirror) mirror.coupling.teleports = 1;
  }

  beforeStep(): void {
    const call = 'link.beforeStep';
    const state = this.#idle(call);
    const { pace } = state.clock;
    const driver = this.#driver;
    if (pace.steps === 0) {
      driver.early.clear();
      for (const read of state.poseReaders) read();
    }
    this.#simulation[exclusively](call, (fire) => {
      if (this.#step) throw new BillowError('busy', `${call}: call afterStep after each step of the engine`);
      const h = parse(stepLength, this.#engine.timeStep(), call, 'the time step');
      const gravity = parse(vec3, this.#engine.gravity(), call, 'gravity');
      const tick = 1 / state.settings.tickRate;
      const lead = this.#mirrors.someAreLed()
        ? lockedLead(state.clock.pace, leadOf(state), h, tick)
        : leadOf(state);
      const { stiction = 0, bouncesLate } = this.#engine;
      const timing = { h, tick, lead, gravity, stiction, bouncesLate };
      const step = new Step(state, this.#engine, timing);
      if (h > 0) {
        followTeleports(state);
        this.#mirrors.gather(state, SEARCH_MARGIN, h + tick);
        this.#mirrors.update(state, h, (mirror, def) => step.add(mirror, def));
        followTeleports(state);
        keepInReach(state);
        step.carryBodies();
      }
      // Impulses add up over a frame's steps. With no frames, each step is one.
      if (pace.steps === 0 || !pace.mean || pace.steps * h > LONGEST_FRAME) beginFrame(state);
      addStep(pace, h);
      const ticks = Math.max(0, Math.ceil((h - lead) / tick - STEP_ROUNDING));
      const leadAfter = lead + ticks * tick - h;
      state.clock.buffer = leadAfter > STEP_ROUNDING * tick ? tick - leadAfter : 0;
      // Where ticks do not line up with steps, they may run up to a tick ahead, so poses are due that much later.
      const spare = lead === 0 && state.clock.buffer === 0 ? 0 : tick - leadAfter;
      driver.ticksToPoses = Math.max(0, (timeToPoses(pace) + spare) / tick);
      // With one step a frame, an early pose is that of the step's end. Otherwise this frame's length is not known yet.
      driver.ticksToEarlyPoses = pace.accumulates ? driver.ticksToPoses : spare / tick;
      for (let i = 0; i < ticks && this.alive; i++) {
        step.pass(timing.lead);
        step.tick(lead + (i + 1) * tick, () => runTick(state, ticks - i, false));
        fire();
      }
      driver.ticksToPoses = driver.ticksToEarlyPoses = undefined;
      this.#errors = state.status.errors.splice(0);
      this.#step = step;
      if (!this.alive) return;
      step.pass(timing.lead - leadOf(state));
      state.clock.lag = timing.lead / tick;
      try {
        step.aim();
      } catch (error) {
        this.#step = undefined;
        step.undo();
        throw error;
      }
    });
  }

  /** In place of a step, while frames run the ticks: has the colliders follow their bodies. */
  follow(): void {
    const state = this.#idle('link.follow');
    this.#mirrors.update(state, 0, (mirror, def) => {
      const motion = this.#engine.motionOf(mirror.coupling.id);
      const pose = motion && readMotion(motion, def, mirror.coupling.frame)?.pose;
      if (pose) (mirror.handle as Collider).track((mirror.coupling.pose = pose).position, pose.rotation);
    });
  }

  afterStep(): void {
    const step = this.#step;
    if (!step) {
      this.#idle('link.afterStep');
      throw new BillowError('busy', 'link.afterStep: call beforeStep before each step of the engine');
    }
    this.#step = undefined;
    step.undo();
    this.#engine.stepped?.();
    if (this.alive) step.measure();
    if (this.#errors.length > 0) throw this.#errors.splice(0)[0];
  }

  dispose(): void {
    if (this.#disposed) return;
    const state = this.#simulation.alive ? this.#idle('link.dispose') : undefined;
    this.#end(state);
  }

  #end(state: State | undefined): void {
    this.#disposed = true;
    this.#step?.undo();
    this.#engine.unwatch?.();
    if (!state) return;
    state.driver = undefined;
    this.#mirrors.clear(state);
  }

  #idle(call: string): State {
    if (this.#disposed) throw new BillowError('removed', `${call}: this link has been disposed`);
    const state = this.#simulation[inside](call);
    checkIdle(state, call);
    return state;
  }

  #driverOf(state: State): Driver {
    return {
      ticksToPoses: undefined,
      early: new Set(),
      ticksToEarlyPoses: undefined,
      frame: (seconds) => this.running && (this.#beginDrawing(state, seconds), true),
      hold: () => {
        for (const mirror of this.#mirrors.byId.values())
          if (isLive(state, mirror) && state.tables.Collider.mass[mirror.slot])
            (mirror.handle as Collider).set({ mass: 0 });
      },
      settle: () => {
        this.#mirrors.gather(state, SETTLING_MARGIN, 0);
        this.#mirrors.update(state, 0, (mirror, def) =>
          catchUp(state, mirror, def, this.#engine.motionOf(mirror.coupling.id)),
        );
      },
      restored: () => this.#mirrors.adopt(state),
      dispose: () => guardCallback(state, () => this.#end(state)),
    };
  }

  /** Sets the clock's lag to the time at which the game draws its bodies. */
  #beginDrawing(state: State, seconds: number): void {
    const { pace } = state.clock;
    if (pace.steps === 0) beginFrame(state);
    addFrame(pace, seconds);
    state.clock.lag = (leadOf(state) + drawnLag(pace, this.#blend)) * state.settings.tickRate;
  }
}

/**
 * Couples a simulation to a rigid-body engine: its bodies push cloth, ropes and soft bodies, and are pushed back. A simulation
 * takes one engine at a time.
 */
export function connectRigidEngine(simulation: Simulation, engine: RigidEngine): RigidLink {
  return new Link(simulation, engine, 'connectRigidEngine');
}
