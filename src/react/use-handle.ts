/** Keeps one handle in step with a component: its props, the meshes inside it, and its ref. */
import { useThree } from '@react-three/fiber';
import { useEffect, useState, type Ref } from 'react';
import type { BillowScene } from '../three/types.js';
import { useProvided } from './billow.js';
import { covers, isSame, recording, setRef, type Props } from './props.js';

interface Handle {
  readonly alive: boolean;
  readonly settings: object;
  set(def: never): void;
  remove(): void;
}

export interface Maker<Made> {
  /** What the handle is made from, besides its props. It is made anew when that changes, and not at all while it is empty. */
  sources?(): unknown[];
  make(billow: BillowScene, options: never): Made;
}

/** A wind's `velocity` is a function of time. These are read once, at each vertex. */
const PER_VERTEX = ['pins', 'maxDistance', 'backstop', 'densityScale', 'stiffnessScale'];

class Keeper<Made extends Handle> {
  private handle: Made | undefined;
  private sources: unknown[] = [];
  private props: Props = {};
  private rules: Map<string, ReturnType<typeof recording>> = new Map();
  private ref: Ref<Made> | undefined;
  private unsetRef: (() => void) | undefined;

  /** Changes what `set` can change, and otherwise makes the handle anew. */
  update(billow: BillowScene, maker: Maker<Made>, props: Props, ref: Ref<Made> | undefined): void {
    const { handle, props: before } = this;
    const changed = Object.keys({ ...before, ...props }).filter(
      (name) => !(this.rules.get(name)?.agreesWith(props[name]) ?? isSame(before[name], props[name])),
    );
    this.props = props;
    if (changed.length > 0 && handle?.alive) {
      const { settings } = handle;
      const isSettable = (name: string): boolean =>
        name in settings && name !== 'shape' && covers(props[name], before[name]);
      if (changed.every(isSettable))
        handle.set(Object.fromEntries(changed.map((name) => [name, props[name]])) as never);
      else this.clear();
    }
    if (ref !== this.ref) this.give(ref);
    this.check(billow, maker);
  }

  /** A handle that the game has removed stays so, until its sources change. */
  check(billow: BillowScene, maker: Maker<Made>): void {
    const sources = maker.sources?.() ?? [billow];
    if (sources.length === this.sources.length && sources.every((source, i) => source === this.sources[i]))
      return;
    this.clear();
    this.sources = sources;
    if (sources.length === 0) return;
    const options = { ...this.props };
    for (const name of PER_VERTEX.filter((each) => typeof options[each] === 'function')) {
      this.rules.set(name, recording(options[name] as never));
      options[name] = this.rules.get(name)!.rule;
    }
    this.handle = maker.make(billow, options as never);
    this.give(this.ref);
  }

  clear(): void {
    const { handle } = this;
    this.handle = undefined;
    this.give(this.ref);
    handle?.remove();
    this.sources = [];
    this.rules.clear();
  }

  private give(ref: Ref<Made> | undefined): void {
    this.unsetRef?.();
    this.ref = ref;
    this.unsetRef = this.handle && setRef(ref, this.handle);
  }
}

/** `maker` must do the same in every render. The effects are passive, so that a body outlasts a fallback of Suspense. */
export function useHandle<Made extends Handle>(
  name: string,
  maker: Maker<Made>,
  props: Props,
  ref: Ref<Made> | undefined,
): void {
  const { billow, checks } = useProvided(name);
  const invalidate = useThree((state) => state.invalidate);
  const [keeper] = useState(() => new Keeper<Made>());
  const [, setFailure] = useState<never>();
  useEffect(() => {
    // A child may change or arrive with no render of this component.
    function check(): void {
      try {
        keeper.check(billow, maker);
      } catch (error) {
        // Thrown from a frame, it would miss the error boundaries.
        setFailure(() => {
          throw error;
        });
      }
    }
    if (maker.sources) checks.add(check);
    return () => {
      checks.delete(check);
      keeper.clear();
    };
  }, [billow]);
  useEffect(() => {
    if (!billow.simulation.alive) return;
    keeper.update(billow, maker, props, ref);
    invalidate();
  });
}
