import { groupsOf, type Filled } from '../../model/collections';

/** As many as fit a screen above each other. */
const MAX_GROUPS = 6;

export interface Member {
  card: string;
  /** Where it lies, from the outside in: a system and a schema, or a project and its folders. */
  path: string[];
}

export interface Group {
  /** What its members' paths share. */
  path: string[];
  members: Filled<Member>;
  /** It holds the smallest folders or systems, for which there was no room. */
  isRest?: boolean;
}

/** Splits the largest group by the next part of its members' paths, for as long as there is room for the parts. */
export function grouped(members: Member[]): Group[] {
  const [all] = groupsOf(members, () => '');
  const groups = all ? partsOf(groupOf(all)) : [];
  if (groups.length > MAX_GROUPS) {
    const rest = groups.splice(MAX_GROUPS - 1).flatMap((group) => group.members);
    return [...groups, { ...groupOf(rest as Filled<Member>), isRest: true }];
  }
  for (;;) {
    const splits = groups.sort(largestFirst).map(partsOf);
    const at = splits.findIndex(({ length }) => length > 1 && groups.length - 1 + length <= MAX_GROUPS);
    if (at < 0) return groups;
    groups.splice(at, 1, ...(splits[at] as Group[]));
  }
}

function partsOf({ path, members }: Group): Group[] {
  return groupsOf(members, (member) => member.path[path.length] ?? '')
    .map(groupOf)
    .sort(largestFirst);
}

function groupOf(members: Filled<Member>): Group {
  const first = members[0].path;
  const end = first.findIndex((part, at) => members.some(({ path }) => path[at] !== part));
  return { path: end < 0 ? first : first.slice(0, end), members };
}

function largestFirst(a: Group, b: Group): number {
  return b.members.length - a.members.length;
}
