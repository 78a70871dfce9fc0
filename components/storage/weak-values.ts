/** Holds values only for as long as something else does. */
export class WeakValues<Key, Value extends object> {
  private readonly references = new Map<Key, WeakRef<Value>>();
  private sweepAt = 64;

  get(key: Key): Value | undefined {
    return this.references.get(key)?.deref();
  }

  set(key: Key, value: Value): void {
    const { references } = this;
    references.set(key, new WeakRef(value));
    if (references.size < this.sweepAt) return;
    for (const [other, reference] of references) if (!reference.deref()) references.delete(other);
    this.sweepAt = 2 * references.size + 64;
  }
}
