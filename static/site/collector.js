/** More than any browser gives to one buffer, but not so much that Chromium refuses it untried. */
const TOO_MANY_BYTES = 3e10;

/** Starting Python leaves tens of megabytes of garbage, and running it makes too little to call the collector.
 * A browser collects before it refuses a buffer. One that it granted might be cleared, and so take real memory. */
export function collectGarbage() {
  try {
    new ArrayBuffer(TOO_MANY_BYTES);
  } catch {
    // As intended.
  }
}
