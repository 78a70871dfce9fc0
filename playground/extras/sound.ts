/** Plays or listens to one sound at a time through Web Audio, and measures its low, middle and high parts. */
import { createBar } from './drums.js';

/** In Hz. */
const BANDS = [
  [30, 200],
  [350, 2000],
  [4000, 12_000],
];
/** The least amplitude that counts as a band's full loudness, so that a hiss does not. */
const QUIETEST = 0.002;
/** The factor by which a band's peak decays from one reading to the next. */
const PEAK_DECAY = 0.998;

export class Sound {
  /** Made on first use, since a browser allows sound only after a gesture. */
  #context: AudioContext | undefined;
  #current: { analyser: AnalyserNode; peaks: number[]; stop(): void } | undefined;
  /** Counts stops, so that a microphone that is granted too late is not left on. */
  #turn: number = 0;
  #paused: boolean = false;

  /** The sound in a file, or nothing if it has none. */
  async decode(file: File): Promise<AudioBuffer | undefined> {
    const decoder = new OfflineAudioContext(1, 1, 44_100);
    return decoder.decodeAudioData(await file.arrayBuffer()).catch(() => undefined);
  }

  playBeat(): void {
    this.playRecording(createBar(this.#open()));
  }

  playRecording(buffer: AudioBuffer): void {
    const context = this.#open();
    const source = new AudioBufferSourceNode(context, { buffer, loop: true });
    source.connect(context.destination);
    source.start();
    this.#measure(source, () => source.stop());
  }

  /** Asks for the microphone. It is measured, and neither played nor kept. */
  async listen(): Promise<void> {
    if (!navigator.mediaDevices) throw new Error('the page is not on HTTPS or localhost');
    this.stop();
    const turn = this.#turn;
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    const release = (): void => stream.getTracks().forEach((track) => track.stop());
    if (turn === this.#turn) this.#measure(this.#open().createMediaStreamSource(stream), release);
    else release();
  }

  /** Silences it, or lets it go on from where it was. */
  pause(paused: boolean): void {
    if (paused === this.#paused) return;
    this.#paused = paused;
    if (this.#context) this.#open();
  }

  stop(): void {
    this.#turn++;
    this.#current?.stop();
    this.#current = undefined;
  }

  /** Each band's loudness against its own recent peak, from 0 to 1; or nothing while there is no sound. */
  levels(): number[] | undefined {
    if (!this.#current) return undefined;
    const { analyser, peaks } = this.#current;
    const decibels = new Float32Array(analyser.frequencyBinCount);
    analyser.getFloatFrequencyData(decibels);
    const binOf = (hertz: number): number =>
      Math.ceil((hertz * analyser.fftSize) / analyser.context.sampleRate);
    return BANDS.map(([low, high], band) => {
      const power = decibels
        .subarray(binOf(low), binOf(high))
        .reduce((sum, level) => sum + 10 ** (level / 10), 0);
      peaks[band] = Math.max(Math.sqrt(power), PEAK_DECAY * peaks[band], QUIETEST);
      return Math.sqrt(power) / peaks[band];
    });
  }

  #open(): AudioContext {
    this.#context ??= new AudioContext();
    void (this.#paused ? this.#context.suspend() : this.#context.resume());
    return this.#context;
  }

  #measure(source: AudioNode, stop: () => void): void {
    this.stop();
    const analyser = new AnalyserNode(source.context, { fftSize: 2048, smoothingTimeConstant: 0.4 });
    source.connect(analyser);
    this.#current = {
      analyser,
      peaks: BANDS.map(() => 0),
      stop() {
        stop();
        source.disconnect();
      },
    };
  }
}
