const AUDIO_ALIASES = new Map([
  ["audio/mp3", "audio/mpeg"],
  ["audio/mpga", "audio/mpeg"],
  ["audio/x-mpeg", "audio/mpeg"],
  ["audio/x-wav", "audio/wav"],
  ["audio/wave", "audio/wav"],
  ["audio/vnd.wave", "audio/wav"],
  ["audio/x-m4a", "audio/mp4"],
  ["audio/m4a", "audio/mp4"],
  ["audio/x-aac", "audio/aac"],
  ["audio/x-flac", "audio/flac"],
  ["audio/x-aiff", "audio/aiff"],
]);

/** The spelling of a media type that ATIF lists. */
export function canonicalMediaType(mediaType: string): string {
  const type = mediaType.trim().toLowerCase();
  return AUDIO_ALIASES.get(type) ?? type;
}
