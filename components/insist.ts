/** An observer that throws is not called again for the same entity, so each try gets further. */
const MOST_TRIES = 64;

/** Runs a bitECS call to its end, whatever a game's observers throw. `errors` gathers the first of that. */
export function insist(errors: unknown[], call: () => void): void {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      return call();
    } catch (error) {
      if (errors.length === 0) errors.push(error);
    }
  }
}
