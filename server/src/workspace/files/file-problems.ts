import { nameOf } from '../../model/paths';
import { startOf } from '../../model/place';
import type { Problem } from '../../model/problem';
import type { ItemFault } from '../../talend/read-item';

/** `cause` is a clause: "it is empty". */
export function unreadable(file: string, cause: string): Problem {
  return { code: 'unreadable-file', message: `${nameOf(file)} cannot be read: ${cause}.`, place: startOf(file) };
}

export function problemOfFault({ kind, message, place }: ItemFault): Problem {
  const name = nameOf(place.file);
  if (kind === 'merge-conflict') {
    return { code: kind, message: `${name} cannot be trusted: ${message}. Finish the merge.`, place };
  }
  if (kind === 'not-talend' || (kind === 'not-xml' && name.endsWith('.item'))) {
    return { code: 'not-a-talend-item', message: `${name} is left out: ${message}. Move or rename it.`, place };
  }
  const advice = 'Restore it from version control, or save it again in Studio.';
  return { code: 'unreadable-file', message: `${name} cannot be read: ${message}. ${advice}`, place };
}
