/** The drags in progress, one a pointer. Each moves its target on a plane through the point that was picked. */
import { dot, minus, norm, plus, times, type Triple } from '../../components/math/vector.js';
import type { Body } from '../types/body.js';
import type { Simulation } from '../types/simulation.js';
import type { Floor } from './floors.js';
import { grab } from './grab.js';

/** How fast a drag makes up for what its pointer did while the simulation was paused, in m/s. */
const CATCH_UP_SPEED = 2;

/** What a pointer is holding. */
export interface Hold {
  /** `shift` is how far the pointer has moved since the drag began, in the world. */
  move(shift: Triple): void;
  release(): void;
  /** How many ticks it stays held after the pointer's last move. */
  ticks: number;
}

interface Drag<Target> {
  target: Target;
  hold: Hold;
  /** The point that was picked, and the normal of the drag's plane. */
  start: Triple;
  normal: Triple;
  floors: Floor[];
  shift: Triple;
  /** The part of `shift` that the hold has not been given yet. */
  lag: Triple;
  /** The simulated time of the pointer's last move, in s. */
  movedAt: number;
}

/** Holds a body by the patch round one particle, or returns nothing where there is no free particle to hold. */
export function holdParticle(
  simulation: Simulation,
  body: Body,
  particle: number,
  point: Triple,
): Hold | undefined {
  if (particle >= body.particleCount) return undefined;
  const anchor = grab(simulation, body, particle, point);
  if (!anchor) return undefined;
  return {
    move: (shift) => anchor.alive && anchor.moveTo(plus(point, shift)),
    release: () => anchor.remove(),
    ticks: 1,
  };
}

export class Drags<Target> {
  paused: boolean = false;
  private readonly simulation: Simulation;
  private readonly byPointer: Map<number, Drag<Target>> = new Map();
  /** Drags whose pointer is up, but whose last move the simulation has not yet followed, as in a quick flick. */
  private readonly ending: Set<Drag<Target>> = new Set();

  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  /** How many pointers are dragging. */
  get size(): number {
    return this.byPointer.size;
  }

  has(pointer: number): boolean {
    return this.byPointer.has(pointer);
  }

  begin(pointer: number, target: Target, hold: Hold, start: Triple, normal: Triple, floors: Floor[]): void {
    this.byPointer.set(pointer, {
      target,
      hold,
      start,
      normal,
      floors,
      shift: [0, 0, 0],
      lag: [0, 0, 0],
      movedAt: this.simulation.time,
    });
  }

  /** Moves a drag to where the pointer's ray meets its plane, or a floor before that. */
  move(pointer: number, origin: Triple, direction: Triple): void {
    const drag = this.byPointer.get(pointer)!;
    const distance = dot(minus(drag.start, origin), drag.normal) / dot(direction, drag.normal);
    if (!(distance > 0 && Number.isFinite(distance))) return;
    const shiftAt = (along: number): Triple => minus(plus(origin, times(direction, along)), drag.start);
    let shift = shiftAt(distance);
    for (const { normal, clearance } of drag.floors) {
      const depth = -dot(shift, normal) - clearance;
      if (!(depth > 0)) continue;
      const eyeHeight = dot(shiftAt(0), normal) + clearance;
      shift =
        eyeHeight > 0 ? shiftAt(-eyeHeight / dot(direction, normal)) : plus(shift, times(normal, depth));
    }
    if (this.paused) drag.lag = plus(drag.lag, minus(shift, drag.shift));
    if (minus(shift, drag.shift).some((gap) => Math.abs(gap) > 1e-6)) drag.movedAt = this.simulation.time;
    drag.hold.move(minus((drag.shift = shift), drag.lag));
  }

  /** Call it before each frame's ticks. A hold that made up its lag in one tick would fling what it touches. */
  catchUp(seconds: number): void {
    for (const drag of [...this.byPointer.values(), ...this.ending]) {
      const lag = norm(drag.lag);
      if (lag === 0) continue;
      drag.lag = times(drag.lag, Math.max(0, 1 - (CATCH_UP_SPEED * seconds) / lag));
      drag.movedAt = this.simulation.time;
      drag.hold.move(minus(drag.shift, drag.lag));
    }
  }

  end(pointer: number): void {
    this.ending.add(this.byPointer.get(pointer)!);
    this.byPointer.delete(pointer);
    // Release now if possible: holding still for one more tick would take the speed out of a throw.
    this.releaseFinished();
  }

  /** Releases the ended drags whose last move the simulation has followed. Call it after each frame is drawn. */
  releaseFinished(): void {
    const { simulation } = this;
    for (const drag of this.ending) {
      const passed = Math.abs(simulation.time - drag.movedAt) * simulation.settings.tickRate;
      if (passed > drag.hold.ticks - 0.5 && norm(drag.lag) === 0) this.cancel((other) => other === drag);
    }
  }

  cancelPointer(pointer: number): void {
    this.cancel((drag) => drag === this.byPointer.get(pointer));
  }

  /** Releases every drag that passes the test, at once. */
  cancel(test: (drag: Drag<Target>) => boolean): void {
    for (const [pointer, drag] of this.byPointer) {
      if (!test(drag)) continue;
      this.byPointer.delete(pointer);
      this.ending.add(drag);
    }
    for (const drag of this.ending) if (test(drag) && this.ending.delete(drag)) drag.hold.release();
  }
}
