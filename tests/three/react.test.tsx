import { useFrame } from '@react-three/fiber';
import {
  Physics,
  RigidBody,
  useAfterPhysicsStep,
  useBeforePhysicsStep,
  useRapier,
  type RapierRigidBody,
} from '@react-three/rapier';
import {
  act,
  Activity,
  Component,
  createRef,
  Suspense,
  use,
  useEffect,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import type * as THREE from 'three';
import { expect, it, vi } from 'vitest';
import {
  fabrics,
  line,
  type Body,
  type Collider as ColliderHandle,
  type Wind as WindHandle,
} from '../../src/index.js';
import {
  Billow,
  Cloth,
  Collider,
  Rope,
  SoftBody,
  useBillow,
  useRapierLink,
  Wind,
} from '../../src/react/index.js';
import type { BillowScene } from '../../src/three/index.js';
import { canvas, Sheet } from './canvas.js';

it('each component makes one handle, which runs, and goes when it does', async () => {
  const { render, frames, scene } = await canvas();
  const [billow, wind, ball] = [
    createRef<BillowScene>(),
    createRef<WindHandle>(),
    createRef<ColliderHandle>(),
  ];
  const [flag, jelly, rope] = [0, 1, 2].map(() => createRef<Body>());
  const seen: unknown[] = [];
  function Reader() {
    seen.push(useBillow());
    return null;
  }
  await render(
    <Billow ref={billow}>
      <Cloth ref={flag} fabric="silk" pins={(p) => p.y > 0.49}>
        <Sheet position={[5, 0, 0]} />
      </Cloth>
      <SoftBody ref={jelly} cells={2}>
        <mesh position={[0, 0.3, 0]}>
          <boxGeometry args={[0.3, 0.3, 0.3]} />
        </mesh>
      </SoftBody>
      <Collider ref={ball} shape="box">
        <mesh position={[0, -0.5, 0]}>
          <boxGeometry args={[2, 1, 2]} />
        </mesh>
      </Collider>
      <Rope ref={rope} mesh={line({ from: [-5, 0, 0], to: [-4, 0, 0], points: 5 })} pins={[0]}>
        <meshBasicMaterial name="hemp" />
      </Rope>
      <Wind ref={wind} velocity={[0, 0, 5]} />
      <Reader />
    </Billow>,
  );
  await frames(30);
  const { simulation } = billow.current!;
  expect(seen.at(-1)).toBe(billow.current);
  expect([simulation.bodies, simulation.colliders]).toEqual([
    [flag.current, jelly.current, rope.current],
    [ball.current],
  ]);
  expect([simulation.time, wind.current!.alive]).toEqual([expect.closeTo(0.5, 1), true]);
  expect(flag.current!.motion().position.z).toBeGreaterThan(0.1);
  expect(jelly.current!.motion().position.y).toBeCloseTo(0.15, 1);
  const tubes = scene()
    .getObjectsByProperty('isMesh', true)
    .filter(({ name }) => name.startsWith('billow rope'));
  expect(tubes.map((tube: any) => tube.material.name)).toEqual(['hemp']);
  await render(<Billow ref={billow} />);
  expect([simulation.bodies, simulation.colliders, flag.current, scene().children]).toEqual([
    [],
    [],
    null,
    [],
  ]);
  await render(null);
  expect(simulation.alive).toBe(false);
});

it('props that change are set, and only what cannot be set makes a new body', async () => {
  const { render, frames } = await canvas();
  const [billow, flag] = [createRef<BillowScene>(), createRef<Body>()];
  const show = async ({ top = 0.49, cells = 4, outer = {}, ...props }: any) => {
    await render(
      <Billow ref={billow} {...outer}>
        <Cloth ref={flag} pins={(p) => p.y > top} {...props}>
          <Sheet cells={cells} />
        </Cloth>
      </Billow>,
    );
    await frames();
    return flag.current!;
  };
  const first = await show({ fabric: { density: 1 } });
  expect(
    await show({ fabric: { density: 2 }, top: 0.48, outer: { gravity: [0, -1, 0], paused: true } }),
  ).toBe(first);
  expect([
    first.settings.fabric!.density,
    billow.current!.simulation.settings.gravity,
    billow.current!.paused,
  ]).toEqual([2, { x: 0, y: -1, z: 0 }, true]);
  expect((await show({ fabric: 'silk' })).settings.fabric).toEqual(fabrics.silk);
  expect([flag.current, billow.current!.simulation.settings.gravity]).toEqual([
    first,
    { x: 0, y: -9.81, z: 0 },
  ]);
  expect((await show({})).settings.fabric).toEqual(fabrics.cotton);
  expect((await show({ top: 0.2 })).pinned()).toHaveLength(10);
  expect((await show({ cells: 6 })).particleCount).toBe(49);
  expect(billow.current!.simulation.bodies).toEqual([flag.current]);
});

it('a mesh that arrives late, or changes by itself, becomes cloth, and a fallback does not restart its neighbour', async () => {
  const { render, frames } = await canvas();
  const [early, late] = [createRef<Body>(), createRef<Body>()];
  let [arrive, setCells, setWaiting]: any[] = [];
  const file = new Promise((resolve) => (arrive = resolve));
  function Loaded() {
    use(file);
    const [cells, set] = useState(2);
    setCells = set;
    return <Sheet cells={cells} position={[3, 0, 0]} />;
  }
  function Waiter() {
    const [waiting, set] = useState<Promise<void>>();
    setWaiting = set;
    if (waiting) use(waiting);
    return null;
  }
  await render(
    <Billow>
      <Suspense>
        <Cloth ref={early}>
          <Sheet />
        </Cloth>
        <Waiter />
      </Suspense>
      <Cloth ref={late}>
        <Suspense>
          <Loaded />
        </Suspense>
      </Cloth>
    </Billow>,
  );
  await frames();
  expect(late.current).toBeNull();
  await act(async () => arrive());
  await frames();
  expect(late.current!.particleCount).toBe(9);
  await act(async () => setCells(3));
  await frames();
  expect(late.current!.particleCount).toBe(16);
  const body = early.current!;
  await act(async () => setWaiting(new Promise((resolve) => (arrive = resolve))));
  await frames();
  expect([body.alive, early.current]).toEqual([true, body]);
  await act(async () => arrive());
});

it('the binding outlasts being hidden by Activity', async () => {
  const { render, frames } = await canvas();
  const [billow, flag] = [createRef<BillowScene>(), createRef<Body>()];
  const show = (mode: 'hidden' | 'visible') =>
    render(
      <Activity mode={mode}>
        <Billow ref={billow}>
          <Cloth ref={flag}>
            <Sheet />
          </Cloth>
        </Billow>
      </Activity>,
    );
  await show('visible');
  const { simulation } = billow.current!;
  await show('hidden');
  await show('visible');
  await frames();
  expect(simulation.bodies).toEqual([flag.current]);
  await show('hidden');
  await render(null);
  expect(simulation.alive).toBe(false);
});

it('it runs after a callback that came later, and an error reaches a boundary', async () => {
  const { render, frames } = await canvas();
  const ball = createRef<ColliderHandle>();
  function Mover() {
    const mesh = useRef<THREE.Mesh>(null!);
    useFrame(() => mesh.current.position.x++);
    useEffect(() => void (moved = mesh.current));
    return (
      <Collider ref={ball} shape="box">
        <Sheet ref={mesh} />
      </Collider>
    );
  }
  let moved: THREE.Mesh;
  await render(<Billow />);
  await render(
    <Billow>
      <Mover />
    </Billow>,
  );
  await frames();
  await frames(3);
  expect(ball.current!.position.x).toBeCloseTo(moved!.position.x);

  const caught = vi.fn();
  class Boundary extends Component<{ children: ReactNode }> {
    override state = { failed: false };
    static getDerivedStateFromError = (error: Error) => (caught(error.message), { failed: true });
    override render = () => !this.state.failed && this.props.children;
  }
  await render(
    <Boundary>
      <Wind velocity={[1, 0, 0]} />
    </Boundary>,
  );
  expect(caught).toHaveBeenCalledWith('<Wind> must be inside <Billow>');
});

it('a net catches a crate of @react-three/rapier', async () => {
  const { render, frames } = await canvas();
  const [crate, net] = [createRef<RapierRigidBody>(), createRef<Body>()];
  function Link() {
    const link = useRapierLink(useRapier().world);
    useBeforePhysicsStep(link.beforeStep);
    useAfterPhysicsStep(link.afterStep);
    return null;
  }
  await render(
    <Suspense>
      <Physics>
        <Billow>
          <Link />
          <Cloth ref={net} pins={(p) => Math.max(Math.abs(p.x), Math.abs(p.y)) > 0.49} fabric="knit">
            <Sheet cells={10} rotation-x={-Math.PI / 2} />
          </Cloth>
          <RigidBody ref={crate} position={[0, 0.4, 0]} density={100}>
            <mesh>
              <boxGeometry args={[0.3, 0.3, 0.3]} />
            </mesh>
          </RigidBody>
        </Billow>
      </Physics>
    </Suspense>,
  );
  // Rapier loads its WebAssembly meanwhile.
  for (let tries = 0; !crate.current && tries < 400; tries++)
    await act(() => new Promise((done) => setTimeout(done, 50)));
  await frames(120);
  const { min } = net.current!.drawnBounds();
  expect(min.y).toBeLessThan(-0.05);
  expect(crate.current!.translation().y - min.y).toBeCloseTo(0.15, 1);
});
