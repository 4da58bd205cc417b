/** Finding the problem set that a student or a lecturer is in the middle of. */

/** @import { Desk } from "static/session/desk.js" */
/** @import { Store } from "static/session/store.js" */

/**
 * A student who follows the lecturer's link again carries on where they were.
 * @param {Store} store
 * @param {string} study
 */
export function begunCopy(store, study) {
  const id = stateOf(study)?.id;
  return id ? store.all().find((entry) => stateOf(entry.study)?.id === id) : undefined;
}

/**
 * @param {Desk} desk
 * @param {import("static/generated/types.js").AddToSet} effect
 * @param {boolean} opening A study is on its way, as after the first half of a double click.
 */
export function addToSet(desk, { exercise, blank }, opening) {
  if (opening) return;
  const add = (/** @type {boolean} */ opened) => opened && desk.take({ edit: { kind: "add_exercise", exercise } });
  const latest = desk.store.all().find(({ study }) => stateOf(study) && !stateOf(study)?.id);
  if (latest && latest.id === desk.work?.entry.id) add(true);
  else if (latest) desk.openEntry(latest, add);
  else desk.openText(JSON.stringify(blank), add);
}

/** @param {string} study @returns {{ id?: string } | undefined} */
function stateOf(study) {
  try {
    return study.includes('"problem_set"') ? JSON.parse(study).canvas?.problem_set : undefined;
  } catch {
    return undefined; // The server will say what is wrong with it.
  }
}
