/**
 * Runs a program of kernels on many records, with workers' help if there are any. Jobs share nothing that they write,
 * so which thread takes which makes no difference to a single bit.
 */
import type { Heap } from '../../../components/storage/heap.js';
import type { Kernels } from '../../../kernels/generated/exports.js';
import { spawn } from './spawn.js';
import type { Spawned } from './spawn.js';
import { Control, Request } from './worker-source.js';

/** A kernel that takes a record, such as an island's, and the index of the substep. */
export type SubstepKernel = (record: number, substep: number) => void;

export type Programs = readonly (readonly (keyof Kernels)[])[];

/** What a job does: an island's substeps, or a pass over one body. */
export const Program = { substeps: 0, start: 1, measure: 2, draw: 3 } as const;

export class Pool {
  /** Whether workers have been started and not stopped. */
  hasWorkers = false;
  private readonly heap: Heap;
  private readonly programs: Programs;
  private readonly kernels: SubstepKernel[][];
  private control = new Int32Array(Control.requests) as Int32Array;
  private workers: Spawned[] = [];
  private jobs = 0;
  private capacity = 0;
  private count = 0;
  /** What the heap threw at a worker's request. */
  private refusal: Error | undefined;

  constructor(heap: Heap, kernels: Kernels, programs: Programs) {
    this.heap = heap;
    this.programs = programs;
    this.kernels = programs.map((names) => names.map((name) => kernels[name] as SubstepKernel));
  }

  /** Starts workers over the heap, which must be shared. Each joins in as soon as it is up. */
  async startWorkers(count: number, module: WebAssembly.Module): Promise<void> {
    this.hasWorkers = true;
    this.control = new Int32Array(new SharedArrayBuffer(4 * (Control.requests + count * Request.words)));
    const setup = { module, memory: this.heap.memory, control: this.control, programs: this.programs };
    for (let i = 0; i < count; i++)
      this.workers.push(spawn({ ...setup, request: Control.requests + i * Request.words }));
    await Promise.all(this.workers.map(({ ready }) => ready));
  }

  stopWorkers(): void {
    for (const worker of this.workers) worker.stop();
    this.workers = [];
    this.hasWorkers = false;
  }

  /** Queues a record, on which the next program is to run `times` times, from the substep `first`. */
  add(address: number, times: number, first: number = 0): void {
    if (this.count === this.capacity) {
      this.jobs = this.heap.reserve(this.jobs, 12 * (2 * this.capacity + 8));
      this.capacity = 2 * this.capacity + 8;
    }
    const at = (this.jobs >>> 2) + 3 * this.count++;
    this.heap.u32[at] = address;
    this.heap.u32[at + 1] = first;
    this.heap.u32[at + 2] = first + times;
  }

  /** Hands the queued jobs to the workers. */
  private begin(program: number): void {
    const { control, count } = this;
    this.count = 0;
    control[Control.jobs] = this.jobs;
    control[Control.program] = program;
    Atomics.store(control, Control.unfinished, count);
    Atomics.store(control, Control.waiting, count);
    if (!this.hasWorkers || count === 0) return;
    Atomics.add(control, Control.round, 1);
    Atomics.notify(control, Control.round);
  }

  /** Reserves the blocks that workers are waiting for. Where a block lies changes no result. */
  private serveRequests(): void {
    const { control } = this;
    for (let at = Control.requests; at < control.length; at += Request.words) {
      if (!Atomics.load(control, at + Request.pending)) continue;
      try {
        const bytes = control[at + Request.bytes] >>> 0;
        control[at + Request.address] = this.heap.reserve(
          control[at + Request.address],
          bytes,
          control[at + Request.owner],
        );
      } catch (error) {
        control[at + Request.address] = 0;
        this.refusal = error as Error;
      }
      Atomics.store(control, at + Request.pending, 0);
      Atomics.notify(control, at + Request.pending);
    }
  }

  /** Takes jobs until none is left, and waits for the workers' last ones. */
  private finish(): void {
    const { control } = this;
    const program = this.kernels[control[Control.program]];
    let done = 0;
    try {
      for (let job; (job = Atomics.sub(control, Control.waiting, 1) - 1) >= 0;) {
        done++;
        const at = (this.jobs >>> 2) + 3 * job;
        const address = this.heap.u32[at];
        for (let i = this.heap.u32[at + 1], end = this.heap.u32[at + 2]; i < end; i++) {
          for (let k = control[Control.from]; k < control[Control.to]; k++) program[k](address, i);
          this.serveRequests();
        }
      }
    } finally {
      // Jobs are left untaken only if a kernel trapped. A page's main thread may not block, so it spins, for one job at
      // most.
      done += Math.max(0, Atomics.exchange(control, Control.waiting, 0));
      while (Atomics.load(control, Control.unfinished) > done) this.serveRequests();
    }
    if (!Atomics.exchange(control, Control.failed, 0)) return;
    const error = this.refusal ?? new Error('A Billow kernel trapped on a worker');
    this.refusal = undefined;
    throw error;
  }

  /** Runs the program's kernels, or a range of them, on the queued records. */
  run(program: number, from: number = 0, to: number = this.kernels[program].length): void {
    this.control[Control.from] = from;
    this.control[Control.to] = to;
    this.begin(program);
    this.finish();
  }
}
