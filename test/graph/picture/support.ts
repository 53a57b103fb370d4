import type { Picture } from '../../../server/src/model/picture';
import { cardId, DEFAULT_VIEW, type Port, type View } from '../../../server/src/model/view';
import { Pictures } from '../../../server/src/views/picture/pictures';
import type { Files } from '../../workspace/support';
import { workspaceOf, type Jobs } from '../support';

export const file = (name: string) => cardId('dataset', { namespace: 'file', name: `/${name}.csv` });

export async function drawing(jobs: Jobs, files?: Files) {
  const workspace = await workspaceOf(jobs, files);
  const pictures = new Pictures(workspace);
  return {
    workspace,
    pictures,
    job: (name: string) => cardId('job', workspace.jobs().find(({ job }) => job.name === name)!.job),
    draw: (view: Partial<View>) => pictures.picture({ view: { ...DEFAULT_VIEW, ...view } }),
  };
}

export function titles({ cards }: Picture): string[] {
  return cards.map(({ title }) => title).sort();
}

/** One line for each lit wire: `->` carries a value, `..>` an influence. */
export function litWires({ cards, wires }: Picture): string[] {
  const name = (port: Port) => {
    const card = cards.find(({ id }) => id === port.card)!;
    return port.row === undefined ? card.title : `${card.title}[${card.rows.find(({ id }) => id === port.row)!.label}]`;
  };
  const lines = wires
    .filter(({ isLit }) => isLit)
    .map(
      ({ from, to, style, doubt }) =>
        `${name(from)} ${style === 'value' ? '->' : '..>'} ${name(to)}${doubt ? ` (${doubt})` : ''}`,
    );
  return lines.sort();
}
