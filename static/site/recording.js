/** Shows a study before Python has started: the worked one as it was drawn at build time, or the last as it was left. */

/**
 * @typedef {import("static/session/connection.js").Dial} Dial
 * @typedef {import("static/session/protocol.js").Update} Update
 * @typedef {{ start: import("static/session/protocol.js").Start, study: string, frame: object }} Recording
 */

/**
 * Python still gets every order, so edits made meanwhile wait for it, in order.
 * @param {Recording} recording @param {import("static/site/last-drawing.js").LastDrawing} last
 * @param {Dial} dial @returns {Dial}
 */
export function withRecording(recording, last, dial) {
  let played = false;
  return (onText, onClosed) => {
    /** @param {string} text */
    function hear(text) {
      onText(text);
      last.follow(JSON.parse(text));
    }
    if (played) return dial(hear, onClosed);
    played = true;
    /** @param {Update} update */
    const say = (update) => queueMicrotask(() => onText(JSON.stringify(update)));
    /** @type {string[] | null} Until the user acts, Python only works its way to what is already showing. */
    let held = null;
    let [heard, sent] = [0, 0];
    // Python's first words are its own `start`.
    const line = dial((text) => heard++ && (held ? held.push(text) : hear(text)), onClosed);
    say({ start: recording.start });

    /** @param {import("static/generated/types.js").Open} order */
    function answerAhead({ number, study, view }) {
      const frame = last.frameOf(study);
      if ([recording.start.study, recording.study].includes(study) && !Object.keys(view).length) {
        held = [];
        say({ receipts: [{ number, study: recording.study }], frame: recording.frame });
      } else if (frame) {
        say({ receipts: [{ number, study }], frame });
      }
    }

    return {
      close: line.close,
      send(text) {
        line.send(text);
        for (const late of held ?? []) queueMicrotask(() => hear(late));
        held = null;
        if (!sent++) answerAhead(JSON.parse(text));
      },
    };
  };
}
