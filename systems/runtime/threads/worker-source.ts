/** The program that each worker runs. It is text, so that no bundler has to be told about a worker's file. */

/** The words of the control block that the threads share. */
export const Control = {
  /** Counts the rounds of work; workers wait for it to change. */
  round: 0,
  /** The jobs that no thread has taken. Each takes one by counting this down. */
  waiting: 1,
  /** The jobs that are not finished. */
  unfinished: 2,
  /** The address of the jobs: for each, a record's address, and the range of substeps to run the program for. */
  jobs: 3,
  program: 4,
  /** The range of the program's kernels to run. */
  from: 5,
  to: 6,
  failed: 7,
  /** Where each worker's request starts. */
  requests: 8,
} as const;

/** The words in which a worker asks the main thread, which alone may allocate, to reserve a block. */
export const Request = {
  /** 1 from when the worker asks until the main thread has answered. */
  pending: 0,
  /** The block to grow, and then the answer: 0 if there is no memory. */
  address: 1,
  bytes: 2,
  owner: 3,
  words: 4,
} as const;

export interface WorkerSetup {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  control: Int32Array;
  /** Where in `control` this worker's request starts. */
  request: number;
  /** Each program is a list of kernels' names. */
  programs: readonly (readonly string[])[];
}

/** The same in a browser's worker and in Node's. `grow(0)` makes this thread see memory that another has added. */
export const WORKER_SOURCE = `
const port = typeof postMessage === 'function' ? globalThis : process.getBuiltinModule('worker_threads').parentPort;
port.addEventListener('message', ({ data: { module, memory, control, request, programs } }) => {
  const refuse = () => { throw new Error('A worker cannot allocate'); };
  const reserve = (address, bytes, owner) => {
    control[request + ${Request.address}] = address;
    control[request + ${Request.bytes}] = bytes;
    control[request + ${Request.owner}] = owner;
    Atomics.store(control, request, 1);
    while (Atomics.load(control, request)) Atomics.wait(control, request, 1);
    memory.grow(0);
    return control[request + ${Request.address}] || refuse();
  };
  const { exports } = new WebAssembly.Instance(module, { env: { memory }, host: { reserve, take: refuse, free: refuse } });
  const kernels = programs.map((names) => names.map((name) => exports[name]));
  let words = new Uint32Array(0);
  port.postMessage('ready');
  for (;;) {
    const round = Atomics.load(control, ${Control.round});
    for (let job; (job = Atomics.sub(control, ${Control.waiting}, 1) - 1) >= 0; ) {
      try {
        const at = (control[${Control.jobs}] >>> 2) + 3 * job;
        if (at + 3 > words.length) words = new Uint32Array(memory.buffer);
        const program = kernels[control[${Control.program}]];
        for (let i = words[at + 1]; i < words[at + 2]; i++)
          for (let k = control[${Control.from}]; k < control[${Control.to}]; k++) program[k](words[at], i);
      } catch {
        Atomics.store(control, ${Control.failed}, 1);
      }
      Atomics.sub(control, ${Control.unfinished}, 1);
    }
    Atomics.wait(control, ${Control.round}, round);
  }
});
`;
