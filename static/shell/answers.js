// A class's files of answers go to the server together, to be marked.

import { inBase64 } from "static/session/protocol.js";

const OPENING_BYTES = 200;
const MOST_BYTES = 500_000;

/**
 * If any is a file of answers, all are taken for that, so that the server can name those that aren't.
 * @param {File[]} files
 * @param {import("static/shell/actions.js").Session} session
 * @returns {Promise<boolean>} Whether they were handed in.
 */
export async function handIn(files, session) {
  const holdsAnswers = await Promise.all(files.map(opensAsAnswers));
  if (!holdsAnswers.includes(true)) return false;
  const read = (/** @type {File} */ file) => inBase64(file.slice(0, MOST_BYTES)).catch(() => "");
  const named = files.map(async (file, at) => [file.name, holdsAnswers[at] ? await read(file) : ""]);
  session.edit({ kind: "hand_in", contents: await Promise.all(named) });
  return true;
}

/** Python decodes the file. In every encoding that it reads, these letters are ASCII, at most with zeros between.
 * @param {File} file */
async function opensAsAnswers(file) {
  const opening = await file
    .slice(0, OPENING_BYTES)
    .text()
    .catch(() => "");
  return opening.replaceAll("\0", "").includes('"answers_to"');
}
