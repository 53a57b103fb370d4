/** Measures the graph on the folder that is given: `tsx scripts/bench/graph.ts FOLDER`. Painting is not included. */
import { layOut } from '../../client/src/graph/renderer/layout';
import { openWorkspace } from '../../server/src/api/open-workspace';
import { cardId, DEFAULT_VIEW, type View } from '../../server/src/model/view';
import { Pictures } from '../../server/src/views/picture/pictures';

async function main(folder: string): Promise<void> {
  const workspace = await openWorkspace({ roots: [folder] });
  await workspace.index();
  const pictures = new Pictures(workspace);
  const measure = (view: View): { ms: number; kB: number } => {
    const before = process.cpuUsage();
    const picture = pictures.picture({ view });
    const kB = Math.round(JSON.stringify(picture).length / 1000);
    layOut(picture, () => 200);
    const { user, system } = process.cpuUsage(before);
    return { ms: Math.round((user + system) / 1000), kB };
  };
  const first = measure(DEFAULT_VIEW);
  const all = workspace.jobs().map(({ job }) => measure({ ...DEFAULT_VIEW, focus: cardId('job', job) }));
  all.sort((a, b) => a.ms - b.ms);
  console.log(`CPU time and size of a picture, for ${all.length} jobs`);
  console.table({ first, median: all[all.length >> 1], slowest: all.at(-1) });
  await workspace.close();
}

void main(process.argv[2] ?? 'examples');
