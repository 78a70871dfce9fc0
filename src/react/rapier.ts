/** Connects the binding to a Rapier world, such as that of `@react-three/rapier`, which this package does not import. */
import { useEffect, useMemo } from 'react';
import { connectRapier } from '../rapier/index.js';
import { useProvided } from './billow.js';

type Link = ReturnType<typeof connectRapier>;

/** A link's calls. They stay the same from one render to the next, and may be passed on as they are. */
export type RapierSteps = Pick<Link, 'beforeStep' | 'afterStep' | 'colliderOf'>;

/**
 * Links the nearest `<Billow>` to a world for as long as the component is mounted.
 * Give `beforeStep` to `useBeforePhysicsStep`, and `afterStep` to `useAfterPhysicsStep`.
 */
export function useRapierLink(world: Parameters<typeof connectRapier>[1]): RapierSteps {
  const { billow } = useProvided('useRapierLink');
  const [steps, dispose] = useMemo(() => {
    let link: Link | undefined;
    // It connects when it is first used, since an effect of a child may ask for a collider before this component's has run.
    const linked = (): Link => (link ??= connectRapier(billow.simulation, world));
    const calls: RapierSteps = {
      beforeStep: () => void (billow.simulation.alive && linked().beforeStep()),
      afterStep: () => void (billow.simulation.alive && link?.afterStep()),
      colliderOf: (body) => linked().colliderOf(body),
    };
    function disconnect(): void {
      link?.dispose();
      link = undefined;
    }
    return [calls, disconnect] as const;
  }, [billow, world]);
  useEffect(() => dispose, [dispose]);
  return steps;
}
