/** The audio scene, listening to the page's sound. While that is silent it follows the beat's score. */
import { audio, type Ear } from '../../scenes/audio.js';
import type { PlaygroundScene } from '../exhibit.js';
import { element, textOf } from '../page.js';

export const audioScene: PlaygroundScene<Ear> = {
  ...audio,
  furnish({ stage, playground: { sound, messages } }, ear) {
    const score = ear.levels;
    ear.levels = (time) => sound.levels() ?? score(time);
    const listen = (): void =>
      void sound
        .listen()
        .catch((error: unknown) => messages.problem(`Cannot use the microphone: ${textOf(error)}`));
    stage.actions.push(
      { label: 'Play the beat', run: () => sound.playBeat() },
      { label: 'Play a sound file…', run: () => element('#file').click() },
      { label: 'Use the microphone', run: listen },
      { label: 'Stop the sound', run: () => sound.stop() },
    );
  },
};
