/** Lets a binding wrap a method of a handle. */

/** Replaces a handle's method, keeping the handle itself: rays and events name bodies by identity. */
export function override<Handle extends object, Name extends keyof Handle>(
  handle: Handle,
  name: Name,
  method: Handle[Name],
): void {
  Object.defineProperty(handle, name, { value: method, configurable: true, writable: true });
}
