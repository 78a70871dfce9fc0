/** Starts a worker, in a browser or in Node. */
import { WORKER_SOURCE } from './worker-source.js';
import type { WorkerSetup } from './worker-source.js';

export interface Spawned {
  /** Resolves when the worker waits for work, and rejects if it cannot start. */
  ready: Promise<void>;
  stop(): void;
}

interface NodeWorker {
  once(event: string, listener: (value: unknown) => void): void;
  postMessage(message: unknown): void;
  unref(): void;
  terminate(): unknown;
}
type NodeThreads = { Worker: new (source: string, options: object) => NodeWorker };

/** Reached without an import, which bundlers would try to resolve for the browser. */
function nodeThreads(): NodeThreads | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };
  return process?.getBuiltinModule?.('worker_threads') as NodeThreads | undefined;
}

/** Why workers cannot share memory here, if they cannot. */
export function obstacleToThreads(): string | undefined {
  if (typeof SharedArrayBuffer !== 'function' || globalThis.crossOriginIsolated === false) {
    return 'the page is not cross-origin isolated; serve it with "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"';
  }
  return typeof Worker === 'function' || nodeThreads() ? undefined : 'this runtime has no workers';
}

function spawnInNode({ Worker }: NodeThreads, setup: WorkerSetup): Spawned {
  const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [] });
  const ready = new Promise<void>((resolve, reject) => {
    worker.once('message', () => resolve());
    worker.once('error', reject);
    worker.once('exit', () => reject(new Error('it was stopped')));
  });
  worker.postMessage(setup);
  // An idle worker must not keep the program from ending.
  ready.then(
    () => worker.unref(),
    () => {},
  );
  return { ready, stop: () => void worker.terminate() };
}

function spawnInBrowser(setup: WorkerSetup): Spawned {
  const url = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: 'text/javascript' }));
  const worker = new Worker(url);
  let abandon = (): void => {};
  const ready = new Promise<void>((resolve, reject) => {
    worker.onmessage = (): void => resolve();
    worker.onerror = (event): void =>
      reject(new Error(event.message || 'the page may not allow "worker-src blob:"'));
    abandon = (): void => reject(new Error('it was stopped'));
  }).finally(() => URL.revokeObjectURL(url));
  worker.postMessage(setup);
  return {
    ready,
    stop(): void {
      worker.terminate();
      abandon();
    },
  };
}

export function spawn(setup: WorkerSetup): Spawned {
  const threads = nodeThreads();
  // Emscripten's threaded modules, Jolt among them, make Node's Worker the global one.
  const hasWebWorkers = typeof Worker === 'function' && (Worker as unknown) !== threads?.Worker;
  return threads && !hasWebWorkers ? spawnInNode(threads, setup) : spawnInBrowser(setup);
}
