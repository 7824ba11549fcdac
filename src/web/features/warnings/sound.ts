import type { Severity } from '../../../core/shared/contracts/index.js';

const TONES: Record<Severity, { hertz: number; beeps: number }> = {
  critical: { hertz: 800, beeps: 3 },
  high: { hertz: 600, beeps: 2 },
  medium: { hertz: 400, beeps: 1 },
  low: { hertz: 300, beeps: 1 },
  info: { hertz: 300, beeps: 1 },
};

const BEEP_SECONDS = 0.2;
const EVERY_SECONDS = 0.3;

export function beep(severity: Severity): void {
  // A browser holds back sound until the page has been used, and would then play it late.
  if (navigator.userActivation?.hasBeenActive === false) return;
  const { hertz, beeps } = TONES[severity];
  const audio = new AudioContext();
  const volume = new GainNode(audio, { gain: 0.1 });
  volume.connect(audio.destination);
  for (let count = 0; count < beeps; count++) {
    const tone = new OscillatorNode(audio, { frequency: hertz });
    tone.connect(volume);
    tone.start(count * EVERY_SECONDS);
    tone.stop(count * EVERY_SECONDS + BEEP_SECONDS);
  }
  setTimeout(() => audio.close(), (beeps * EVERY_SECONDS + 1) * 1000);
}
