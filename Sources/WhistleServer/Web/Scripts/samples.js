// Mono sound as an array of floats, and the ways in and out of it.

/** Far more than a whistle needs, at half the upload of a microphone's own rate. */
export const RATE = 24000;

async function render(buffer) {
  const context = new OfflineAudioContext(1, Math.ceil(buffer.duration * RATE), RATE);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
  return (await context.startRendering()).getChannelData(0);
}

export function resample(blocks, length, sampleRate) {
  const buffer = new AudioBuffer({ length, sampleRate });
  let offset = 0;
  for (const block of blocks) {
    buffer.copyToChannel(block, 0, offset);
    offset += block.length;
  }
  return render(buffer);
}

/** Null for a file that this browser cannot read, or had better not hold in memory. The server may still take it. */
export async function decode(file) {
  if (file.size > 25e6) return null;
  const buffer = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await file.arrayBuffer()).catch(() => null);
  return buffer && render(buffer);
}

/** Whether it never rises above so many dBFS. */
export function isSilent(samples, decibels) {
  const least = 10 ** (decibels / 20);
  return samples.every((sample) => Math.abs(sample) <= least);
}

export function toWAV(samples) {
  const view = new DataView(new ArrayBuffer(44 + 2 * samples.length));
  const tags = { 0: "RIFF", 8: "WAVEfmt ", 36: "data" };
  for (const [offset, tag] of Object.entries(tags)) {
    [...tag].forEach((letter, index) => view.setUint8(Number(offset) + index, letter.charCodeAt(0)));
  }
  // The words at 20 and 32 each hold two fields: PCM and mono; two bytes a frame and 16 bits.
  const words = { 4: view.byteLength - 8, 16: 16, 20: 0x10001, 24: RATE, 28: 2 * RATE, 32: 0x100002, 40: 2 * samples.length };
  for (const [offset, value] of Object.entries(words)) view.setUint32(offset, value, true);
  samples.forEach((sample, index) => view.setInt16(44 + 2 * index, Math.max(-1, Math.min(1, sample)) * 32767, true));
  return new Blob([view], { type: "audio/wav" });
}

/** An SVG path like the server's waveforms. */
export function bars(samples, count = 80) {
  const peaks = new Array(count).fill(0);
  samples.forEach((sample, index) => {
    const bar = Math.floor((index * count) / samples.length);
    peaks[bar] = Math.max(peaks[bar], Math.abs(sample));
  });
  const top = Math.max(...peaks, 0.001);
  const halves = peaks.map((peak) => Math.max(1, Math.round((44 * peak) / top)));
  return halves.map((half, bar) => `M${((bar + 0.5) * 1000) / count} ${50 - half}v${2 * half}`).join("");
}
