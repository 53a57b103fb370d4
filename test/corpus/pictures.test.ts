import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isInside } from '../../client/src/graph/renderer/detour';
import { layOut } from '../../client/src/graph/renderer/layout';
import { routesOf } from '../../client/src/graph/renderer/routes';
import { openWorkspace } from '../../server/src/api/open-workspace';
import { columnKey } from '../../server/src/model/dataset';
import { originsOf } from '../../server/src/model/origins';
import type { Picture } from '../../server/src/model/picture';
import { cardId, DEFAULT_VIEW, portKey } from '../../server/src/model/view';
import { canvasOf } from '../../server/src/views/picture/canvas';
import { portOf } from '../../server/src/views/picture/canvas-path';
import { Pictures } from '../../server/src/views/picture/pictures';

const CORPUS = path.resolve(__dirname, '../../../shared/corpus');
const projects = readdirSync(CORPUS, { withFileTypes: true }).filter((entry) => entry.isDirectory());

function faultsOf(picture: Picture): string[] {
  const ports = new Set(
    picture.cards.flatMap(({ id, rows }) => [id, ...rows.map((row) => portKey({ card: id, row: row.id }))]),
  );
  const loose = picture.wires.filter(({ from, to }) => !ports.has(portKey(from)) || !ports.has(portKey(to)));
  const layout = layOut(picture, () => 200, { width: 1440, height: 600 });
  const boxes = [...layout.boxes];
  const routes = routesOf(picture.wires, new Map(picture.cards.map((card) => [card.id, card])), layout);
  const hidden = picture.wires.filter((_, at) =>
    boxes.some(([, box]) => routes[at]!.trail.some((point) => isInside(point, box, -1))),
  );
  const isPath = picture.selected && !layout.isCanvas;
  const backwards = picture.wires.filter((_, at) => isPath && routes[at]!.angle !== 0);
  const covered = boxes.filter(([, a], at) =>
    boxes
      .slice(0, at)
      .some(([, b]) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height),
  );
  return [
    ...loose.map(({ id }) => `loose wire ${id}`),
    ...hidden.map(({ id }) => `wire behind a card ${id}`),
    ...backwards.map(({ id }) => `backward wire ${id}`),
    ...covered.map(([id]) => `covered card ${id}`),
  ];
}

test.each(projects.map(({ name }) => name))(
  'every job of %s is drawn whole, with its widest path lit',
  async (project) => {
    const workspace = await openWorkspace({ roots: [path.join(CORPUS, project)] });
    await workspace.index();
    const pictures = new Pictures(workspace);
    const faults = faultsOf(pictures.picture({ view: DEFAULT_VIEW }));
    for (const lineage of workspace.jobs()) {
      const canvas = canvasOf(lineage);
      const columns = [...canvas.columns.values()].flat();
      const sourcesOf = (each: (typeof columns)[number]) =>
        each.column.steps.flatMap((step) => originsOf(step).origins);
      const [widest] = columns
        .filter(({ flow }) => flow.role === 'written')
        .sort((a, b) => sourcesOf(b).length - sourcesOf(a).length);
      const view = {
        ...DEFAULT_VIEW,
        influences: true,
        focus: cardId('job', lineage.job),
        selected: widest && portOf(widest),
      };
      const inside = pictures.picture({ view: { ...view, inside: true } });
      const own = [...faultsOf(inside), ...faultsOf(pictures.picture({ view }))];

      // Each source that the job itself reads is reached at a component that reads it.
      const lit = new Set(
        inside.cards.flatMap(({ id, rows }) =>
          rows.filter((row) => row.isLit).map((row) => portKey({ card: id, row: row.id })),
        ),
      );
      const readers = columns.filter(
        (each) =>
          lit.has(portKey(portOf(each))) && canvas.membersOf(each.component).some(({ reads }) => reads.length > 0),
      );
      const reached = new Set(readers.flatMap(sourcesOf).map(columnKey));
      const read = new Set(
        lineage.inputs.filter(({ components }) => components.length > 0).map(({ dataset }) => dataset.key),
      );
      const missed = (widest ? sourcesOf(widest) : []).filter(
        (origin) => read.has(origin.dataset.key) && !reached.has(columnKey(origin)),
      );
      faults.push(
        ...[...own, ...missed.map((origin) => `missed ${columnKey(origin)}`)].map(
          (fault) => `${lineage.job.name}: ${fault}`,
        ),
      );
    }
    await workspace.close();
    expect(faults).toEqual([]);
  },
);
