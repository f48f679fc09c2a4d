// What is large and seldom wanted is stored as JSON, deflated, in base 64.

export const CAN_UNPACK = "DecompressionStream" in window;

/** A promise of the data. What was packed inside something else is data already. */
export function unpack(packed) {
  if (typeof packed !== "string") return Promise.resolve(packed);
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).json();
}
