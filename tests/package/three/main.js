import './game.js';
import './example.ts';
import { BillowError } from 'billow-physics';
import { enableBillow } from 'billow-physics/three';
import { watchFlag } from './flag.js';

let time = 0;
globalThis.play = () =>
  watchFlag(
    () => globalThis.loop((time += 1000 / 30)),
    () => enableBillow({}),
    BillowError,
  );
