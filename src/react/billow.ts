/** The component that provides one binding, and runs it. */
import { useFrame, useThree, type RootState } from '@react-three/fiber';
import {
  createContext,
  createElement,
  useContext,
  useEffect,
  useInsertionEffect,
  useReducer,
  useRef,
  type ReactNode,
  type Ref,
} from 'react';
import { createSimulation } from '../create-simulation.js';
import { BillowError } from '../errors.js';
import type { DebugDef } from '../render/types.js';
import { enableBillow } from '../three/billow-scene.js';
import type { BillowScene } from '../three/types.js';
import type { SimulationDef, SimulationOptions } from '../types/simulation.js';
import { isSame, setRef } from './props.js';

/** What `<Billow>` takes: the simulation's settings, and these. `threads` and `world` are read once. */
export interface BillowProps extends SimulationDef {
  /** Default: false. */
  paused?: boolean;
  /** What `billow.debug` draws. Default: false. */
  debug?: boolean | DebugDef;
  /** Gets the binding. */
  ref?: Ref<BillowScene>;
  children?: ReactNode;
}

interface Provided {
  billow: BillowScene;
  /** Each is called before every frame. */
  checks: Set<() => void>;
}

/** What a `<Billow>` keeps, with the props that it last passed on. */
interface Own extends Provided, Required<Pick<BillowProps, 'paused' | 'debug'>> {
  scene: object;
  options: SimulationOptions;
  /** How many of its effects keep the binding. */
  holds: number;
}

const Context = /* @__PURE__ */ createContext<Provided | undefined>(undefined);

export function useProvided(user: string): Provided {
  const provided = useContext(Context);
  if (!provided) throw new BillowError('invalid-value', `${user} must be inside <Billow>`);
  return provided;
}

/** The binding of the nearest `<Billow>` above. */
export function useBillow(): BillowScene {
  return useProvided('useBillow').billow;
}

/** The callbacks of every `Frame`. */
const runners = /* @__PURE__ */ new WeakSet<object>();

/** Callbacks of one priority run in the order in which they came. This one comes again until it follows every animation. */
function Frame({
  provided: { billow, checks },
  onOvertaken,
}: {
  provided: Provided;
  onOvertaken(): void;
}): null {
  function run({ camera, internal, invalidate }: RootState, seconds: number): void {
    if (!billow.simulation.alive) return;
    for (const check of checks) check();
    billow.update(seconds, camera);
    // With `frameloop="demand"`, frames go on until everything sleeps.
    if (!billow.paused && billow.simulation.alive && billow.simulation.stats.awakeBodies > 0) invalidate();
    const last = internal.subscribers.findLast(({ priority }) => priority <= 0)?.ref.current;
    if (last && !runners.has(last)) onOvertaken();
  }
  runners.add(run);
  useFrame(run);
  return null;
}

/** React drops a first render that suspends, and runs no effect that could end its binding, whose workers would run on. */
const dropped = /* @__PURE__ */ new FinalizationRegistry<BillowScene>((billow) => billow.dispose());

let defaults: SimulationOptions | undefined;

function defaultSettings(): SimulationOptions {
  if (defaults) return defaults;
  const simulation = createSimulation();
  defaults = simulation.settings;
  simulation.dispose();
  return defaults;
}

/** Provides one binding for the scene to everything inside it, and advances it in each frame, after the animations. */
export function Billow({
  children,
  ref,
  paused = false,
  debug = false,
  threads,
  world,
  ...options
}: BillowProps): ReactNode {
  const scene = useThree((state) => state.scene);
  const invalidate = useThree((state) => state.invalidate);
  const [turn, renderAgain] = useReducer((count: number) => count + 1, 0);
  const own = useRef<Own>(null);
  if (own.current?.scene !== scene || !own.current.billow.simulation.alive) {
    own.current = {
      billow: enableBillow(scene, { ...options, threads, world }),
      checks: new Set(),
      scene,
      options,
      paused: false,
      debug: false,
      holds: 0,
    };
    dropped.register(own, own.current.billow);
  }
  const provided = own.current;
  const { billow } = provided;

  // StrictMode and `<Activity>` end a passive effect while the component stays, and an insertion effect ends before the
  // children's effects do. So the binding lasts until both have ended.
  function hold(): () => void {
    provided.holds++;
    return () => {
      provided.holds--;
      queueMicrotask(() => provided.holds === 0 && billow.dispose());
    };
  }
  useInsertionEffect(hold, [provided]);
  useEffect(hold, [provided]);
  useEffect(() => {
    if (!billow.simulation.alive) return;
    // Only a change is passed on, so that a render does not undo what the game has set through the binding.
    if (paused !== provided.paused) provided.paused = billow.paused = paused;
    if (!isSame(debug, provided.debug)) billow.debug(debug === true ? {} : debug);
    provided.debug = debug;
    const names = Object.keys({ ...provided.options, ...options }) as (keyof SimulationOptions)[];
    for (const name of names.filter((each) => !isSame(provided.options[each], options[each])))
      billow.simulation.set({ [name]: options[name] ?? defaultSettings()[name] });
    provided.options = options;
    invalidate();
  });
  useEffect(() => setRef(ref, billow), [ref, billow]);
  return createElement(
    Context,
    { value: provided },
    children,
    createElement(Frame, { key: turn, provided, onOvertaken: renderAgain }),
  );
}
