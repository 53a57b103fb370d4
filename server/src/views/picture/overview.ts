import { groupsOf } from '../../model/collections';
import type { GraphJob } from '../../model/graph';
import type { Card, Picture, Row, Stage, Wire } from '../../model/picture';
import { shortNamer } from '../../model/short-names';
import { compareText, count, dotted } from '../../model/text';
import { cardId, type View } from '../../model/view';
import { hasUnresolvedName } from '../graph/trace-gaps';
import type { CardIndex } from './card-index';
import { doubtOf, foldRows, limited } from './details';
import { grouped, type Group } from './groups';
import { wire } from './wires';

/** By the number of groups in a stage: how many rows each shows, so that together they fit a screen. */
const ROWS = [0, 20, 10, 6, 4, 2, 2];

interface Shown extends Group {
  id: string;
  stage: Stage;
  title: string;
}

/** Every job and dataset, as a row on the card of its folder or system: sources, then jobs, then what they write. */
export function pictureOfAll(cardIndex: CardIndex, view: View): Picture {
  const targets = stores(cardIndex, 'targets');
  const stages = [stores(cardIndex, 'sources'), folders(cardIndex, targets), targets];
  const cards = stages.flatMap((groups) =>
    groups.map((group) => groupCard(cardIndex, group, ROWS[groups.length] ?? 0, view.unfolded.includes(group.id))),
  );
  const all = `${count(cardIndex.jobs.size, 'job')} and ${count(cardIndex.datasets.size, 'dataset')}`;
  return {
    title: 'Overview',
    cards,
    wires: groupWires(cardIndex, stages.flat()),
    subjobs: [],
    notice: `All ${all}: sources, jobs, and what they write. Select a group to list it, or a name to go there.`,
  };
}

function stores(cardIndex: CardIndex, stage: 'sources' | 'targets'): Shown[] {
  const members = [...cardIndex.datasets]
    .filter(([card]) => cardIndex.neighbours(card, 'upstream').length > 0 === (stage === 'targets'))
    .map(([card, { system, namespace, name, kind }]) => {
      const parents = name.split(kind === 'table' ? '.' : /[/\\]/).slice(0, -1);
      return { card, path: [system, namespace, ...parents.filter(Boolean)] };
    });
  return grouped(members).map((group) => {
    const [system, namespace, ...parents] = group.path;
    const isTable = cardIndex.datasets.get(group.members[0].card)?.kind === 'table';
    const parent = parents.length === 0 ? undefined : isTable ? parents.slice(-2).join('.') : `${parents.at(-1)}/`;
    const store = namespace === 'file' ? 'Local files' : (namespace?.replace(/^\w+:\/\//, '') ?? system);
    return shown(group, stage, group.isRest ? 'Others' : (parent ?? store ?? ''));
  });
}

/** Where folders tell nothing, jobs go by where they write. */
function folders(cardIndex: CardIndex, targets: Shown[]): Shown[] {
  const members = [...cardIndex.jobs].map(([card, { project, namespace, folder }]) => ({
    card,
    path: [project ?? namespace, ...(folder?.split('/').slice(1) ?? [])],
  }));
  const storeOf = new Map(targets.flatMap(({ members, title }) => members.map(({ card }) => [card, title] as const)));
  const byTarget = members.map(({ card }) => {
    const written = cardIndex.neighbours(card, 'downstream').flatMap((each) => storeOf.get(each) ?? []);
    const [most] = groupsOf(written, (title) => title).sort((a, b) => b.length - a.length);
    return { card, path: [most ? `Jobs into ${most[0]}` : 'Jobs without a known output'] };
  });
  const byFolder = grouped(members);
  const groups = byFolder.length > 1 ? byFolder : grouped(byTarget);
  return groups.map((group) => shown(group, 'jobs', group.isRest ? 'Others' : (group.path.at(-1) ?? '')));
}

function shown(group: Group, stage: Stage, title: string): Shown {
  const name = [...group.path, ...(group.isRest ? ['…'] : [])].join('/');
  return { ...group, stage, title, id: cardId(stage === 'jobs' ? 'job' : 'dataset', { namespace: stage, name }) };
}

function groupCard(cardIndex: CardIndex, group: Shown, room: number, isUnfolded: boolean): Card {
  const { id, stage, title, path, members } = group;
  const datasets = members.flatMap(({ card }) => cardIndex.datasets.get(card) ?? []);
  const nameOf = shortNamer(datasets);
  const listed = members.map(({ card, path: own }) => {
    const [job, dataset] = [cardIndex.jobs.get(card) as GraphJob, cardIndex.datasets.get(card)];
    const doubt = dataset ? (hasUnresolvedName(dataset) ? 'assumed' : undefined) : doubtOf(job.gaps);
    const note = own.length > path.length ? own.at(-1) : undefined;
    const row: Row = { id: card, label: dataset ? nameOf(dataset) : job.name, note, doubt, leadsTo: card };
    // A folded group shows what most flows into, such as a fact table and the job that loads it.
    return {
      row,
      weight: isUnfolded ? 0 : weightOf(cardIndex, card),
      order: `${own.join('/')}\n${row.label}`.toLowerCase(),
    };
  });
  const rows = listed.sort((a, b) => b.weight - a.weight || compareText(a.order, b.order)).map(({ row }) => row);
  const icon = datasets[0]?.kind ?? 'job';
  const noun = datasets.every(({ kind }) => kind === icon) ? icon : 'dataset';
  const subtitle = dotted(
    count(members.length, noun),
    stage !== 'jobs' && ![title, 'file'].includes(path[0] ?? '') && path[0],
  );
  return {
    id,
    kind: stage === 'jobs' ? 'job' : 'dataset',
    stage,
    icon,
    title,
    subtitle,
    ...foldRows(rows, room, isUnfolded),
    isUnfolded,
    details: { title: path.join(' › ') || title, subtitle, entries: [] },
  };
}

function weightOf(cardIndex: CardIndex, card: string): number {
  const before = cardIndex.neighbours(card, 'upstream');
  const behind = before.flatMap((each) => cardIndex.neighbours(each, 'upstream'));
  return before.length + new Set(behind).size + cardIndex.neighbours(card, 'downstream').length;
}

/** One wire for each two groups. Jobs may read what jobs wrote, so an arrow may point back, or both ways. */
function groupWires(cardIndex: CardIndex, groups: Shown[]): Wire[] {
  const groupOf = new Map(groups.flatMap((group) => group.members.map(({ card }) => [card, group] as const)));
  const nameOf = (card: string): string => (cardIndex.jobs.get(card) ?? cardIndex.datasets.get(card))?.name ?? '';
  const uses = [...cardIndex.jobs.keys()].flatMap((job) =>
    (['upstream', 'downstream'] as const).flatMap((side) =>
      cardIndex.neighbours(job, side).map((dataset) => ({
        isWrite: side === 'downstream',
        title: `${nameOf(job)} ${side === 'downstream' ? 'writes' : 'reads'} ${nameOf(dataset)}`,
        jobs: groupOf.get(job) as Shown,
        store: groupOf.get(dataset) as Shown,
      })),
    ),
  );
  const bundles = groupsOf(uses, ({ jobs, store }) => jobs.id + store.id);
  const most = Math.max(...bundles.map(({ length }) => length));
  return bundles.map((same) => {
    const [{ jobs, store }] = same;
    const [from, to] = store.stage === 'sources' ? [store, jobs] : [jobs, store];
    const writes = same.filter(({ isWrite }) => isWrite).length;
    const isReadBack = store.stage === 'targets' && writes < same.length;
    const details = {
      title: `${from.title} and ${to.title}`,
      subtitle: dotted(count(same.length - writes, 'read'), count(writes, 'write')),
      entries: limited(same.map(({ title }) => ({ title }))),
    };
    const arrows = isReadBack ? (writes > 0 ? 'both' : 'back') : undefined;
    return wire(
      { card: from.id },
      { card: to.id },
      { style: 'value', arrows, weight: Math.sqrt(same.length / most), details },
    );
  });
}
