/** Compares props by what they mean, since a component makes its objects and functions anew in every render. */
import { isPlain } from '../../components/plain.js';
import type { Ref } from 'react';

export type Props = Record<string, unknown>;

const isArray = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);
const isVector = (value: unknown): value is Iterable<number> =>
  Boolean((value as Props | undefined)?.isVector3 ?? (value as Props | undefined)?.isQuaternion);

/** Lists, vectors and plain objects are compared part by part. */
export function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (isVector(a) && isVector(b)) return isSame([...a], [...b]);
  if (isArray(a) && isArray(b))
    return a.length === b.length && Array.prototype.every.call(a, (item, i) => isSame(item, b[i]));
  return isPlain(a) && isPlain(b) && Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
}

/** Whether `set(after)` would leave nothing of `before` behind. A preset's name gives every field. */
export function covers(after: unknown, before: unknown): boolean {
  if (before === undefined || typeof after === 'string') return true;
  if (isPlain(after))
    return isPlain(before) && Object.keys(before).every((key) => covers(after[key], before[key]));
  return after !== undefined;
}

type Rule = (...args: unknown[]) => unknown;

/** A function of a vertex, which remembers what it answered. Another function that answers the same is no change. */
export function recording(rule: Rule): { rule: Rule; agreesWith(other: unknown): boolean } {
  const calls: [args: unknown[], answer: unknown][] = [];
  let latest: unknown = rule;
  function recorder(...args: unknown[]): unknown {
    calls.push([args, rule(...args)]);
    return calls.at(-1)![1];
  }
  return {
    // A soft body reads `length`, to tell whether the function wants a vertex's index.
    rule: Object.defineProperty(recorder, 'length', { value: rule.length }),
    agreesWith: (other) =>
      latest === (latest = other) ||
      (typeof other === 'function' && calls.every(([args, answer]) => other(...args) === answer)),
  };
}

/** Returns the undo. */
export function setRef<Value>(ref: Ref<Value> | undefined, value: Value): () => void {
  if (typeof ref === 'function') {
    const undo = ref(value);
    return () => void (typeof undo === 'function' ? undo() : ref(null));
  }
  if (ref) ref.current = value;
  return () => void (ref && (ref.current = null));
}
