/** More than any browser gives to one buffer, but not so much that Chromium refuses it untried. */
const TOO_MANY_BYTES = 3e10;
const LARGE_ORDER_BYTES = 1e7;

/** Starting Python leaves tens of megabytes of garbage, and running it makes too little to call the collector.
 * A browser collects before it refuses a buffer. One that it granted might be cleared, and so take real memory. */
export function collectGarbage() {
  try {
    new ArrayBuffer(TOO_MANY_BYTES);
  } catch {
    // As intended.
  }
}

/** A file of rows reaches Python as text, which leaves a few times its size in garbage along the way.
 * @param {{ postMessage(message: unknown, options: StructuredSerializeOptions): void }} receiver
 * @param {{ order: Uint8Array<ArrayBuffer>, helper?: number }} message Its bytes are moved, not copied. */
export function handOver(receiver, message) {
  const { length, buffer } = message.order;
  receiver.postMessage(message, { transfer: [buffer] });
  if (length > LARGE_ORDER_BYTES) collectGarbage();
}
