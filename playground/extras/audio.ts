/** The audio scene, listening to the page's sound. Until a sound is played or stopped, it follows the built-in beat's notes. */
import { audio, type AudioInput } from '../../scenes/audio.js';
import type { PlaygroundScene } from '../scene-view.js';
import { element, textOf } from '../page.js';

export const audioScene: PlaygroundScene<AudioInput> = {
  ...audio,
  setUpView({ stage, playground: { sound, messages } }, input) {
    let score = input.levels;
    function stop(): void {
      sound.stop();
      score = () => [0, 0, 0];
    }
    input.levels = (time) => sound.levels() ?? score(time);
    const listen = (): void =>
      void sound
        .listen()
        .catch((error: unknown) => messages.problem(`Cannot use the microphone: ${textOf(error)}`));
    stage.actions.push(
      { label: 'Play the beat', run: () => sound.playBeat() },
      { label: 'Play a sound file…', run: () => element('#file').click() },
      { label: 'Use the microphone', run: listen },
      { label: 'Stop the sound', run: stop },
    );
  },
};
