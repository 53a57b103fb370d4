import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { LineageGraph } from '../../server/src/model/graph';
import { cardId, DEFAULT_VIEW } from '../../server/src/model/view';
import { buildEvents, EventStream } from '../../server/src/openlineage/events';
import { graphOfEvents } from '../../server/src/openlineage/other-tools/events';
import { graphOfMarquez } from '../../server/src/openlineage/other-tools/marquez';
import { readOtherLineage } from '../../server/src/openlineage/other-tools/read';
import { withOwnPlaces } from '../../server/src/views/graph/own-places';
import { pictureAcross } from '../../server/src/views/picture/across';
import { CardIndex } from '../../server/src/views/picture/card-index';
import { drawing, file, litWires, titles } from '../graph/picture/support';
import { mapping, passing } from '../graph/support';
import { job } from '../support/job-builder';

const jobs = {
  One: mapping('a', 'b', { reads: 'x keep', entries: { y: 'in.x + 1' }, filter: 'in.keep' }),
  Two: job()
    .node('tFileInputDelimited_1', { FILENAME: '"/b.csv"' }, 'y')
    .node('tNobodyKnows_1', {}, 'y')
    .node('tFileOutputDelimited_1', { FILENAME: '"/c.csv"' }, 'y')
    .flow('tFileInputDelimited_1', 'row1', 'tNobodyKnows_1')
    .flow('tNobodyKnows_1', 'row2', 'tFileOutputDelimited_1'),
};
const view = { ...DEFAULT_VIEW, influences: true, focus: file('b'), selected: { card: file('b'), row: 'y' } };
const drawn = (graph: LineageGraph) => pictureAcross(new CardIndex(graph), view);
const named = (name: string) => ({ namespace: 'file', name: `/${name}.csv` });

async function readExportFolder(path: string) {
  const { graph, faults } = await readOtherLineage({ path });
  return { graph: graph(), faults };
}

function folderOf(files: Record<string, string | Buffer>): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'talend-lineage-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

describe('an export folder', () => {
  test('gives the path that the workspace gives, and leads back to the jobs', async () => {
    const { workspace, draw } = await drawing(jobs);
    const files = buildEvents(workspace.jobs()).map((event, at) => [`${at}.json`, JSON.stringify(event)]);
    const { graph, faults } = await readExportFolder(
      folderOf({ ...Object.fromEntries(files), 'export-summary.json': '{}' }),
    );
    expect(faults).toEqual([]);
    // An event's description of an edge is shown as it is.
    expect(litWires(drawn(graph))).toEqual(
      litWires(draw(view)).map((wire) => wire.replace('[in.x', '[formula at tMap_1: in.x')),
    );
    expect(litWires(drawn(graph)).join()).toContain('(assumed)');
    expect(drawn(graph).details!.place).toBeUndefined();
    expect(drawn(withOwnPlaces(graph, workspace.jobs())).details!.place).toEqual(draw(view).details!.place);
  });

  test('pairs the files that a job copies, and no others', async () => {
    const copy = (from: string, to: string) => ({ FILENAME: `"/${from}.csv"`, DESTINATION: `"/${to}"` });
    const { workspace, draw } = await drawing({
      One: jobs.One,
      Upload: job().node('tFileCopy_1', copy('b', 'up')).node('tFileCopy_2', copy('other', 'up')),
    });
    const events = JSON.parse(JSON.stringify(buildEvents(workspace.jobs())));
    const copies = (picture: ReturnType<typeof draw>) => litWires(picture).filter((wire) => wire.startsWith('Upload'));
    expect(copies(draw(view))).toEqual(['Upload[unchanged] -> b.csv[y] (assumed)']);
    expect(copies(drawn(graphOfEvents(events)))).toEqual(copies(draw(view)));

    for (const event of events) delete event.job.facets.talend_lineage;
    expect(copies(drawn(graphOfEvents(events)))).toEqual([]);
    expect(litWires(drawn(graphOfEvents(events)))).toContain('b.csv[y] -> Upload[not known] (unknown)');
  });

  test('keeps the gaps of events that lack our own facet, as those of the first release do', async () => {
    const { workspace } = await drawing(jobs);
    const events = JSON.parse(JSON.stringify(buildEvents(workspace.jobs())));
    for (const event of events) delete event.job.facets.talend_lineage;
    const [, two] = graphOfEvents(events).jobs;
    expect(two!.writes[0]!.columns).toMatchObject([{ status: 'unknown', gaps: [{ component: 'tNobodyKnows_1' }] }]);
  });

  test('leads back to the job from an event for one of its outputs', async () => {
    const { workspace, draw, job: id } = await drawing({ ...jobs, csv: passing('m', 'n', 'y') });
    const events = [...new EventStream(workspace.jobs(), { kinds: ['run'], per: 'output' }).units()].flat();
    const picture = drawn(withOwnPlaces(graphOfEvents(JSON.parse(JSON.stringify(events))), workspace.jobs()));
    expect(picture.cards.find(({ title }) => title === 'One./b.csv')!.opens).toBe(id('One'));
    expect(picture.details!.place).toEqual(draw(view).details!.place);
  });

  test('names a broken file, and reads the rest however it was saved', async () => {
    const event = (name: string) =>
      JSON.stringify({ eventTime: '2026-01-01T00:00:00Z', job: { namespace: 'n', name }, inputs: [named('b')] });
    const { graph, faults } = await readExportFolder(
      folderOf({
        'cut.json': event('Cut').slice(0, 30),
        'deep/lines.ndjson': `${event('A')}\r\n${event('B')}\r\n`,
        'wide.json': Buffer.from(`\uFEFF${event('C')}`, 'utf16le'),
        '.kept/old.json': event('Hidden'),
      }),
    );
    expect(graph.jobs.map(({ name }) => name)).toEqual(['A', 'B', 'C']);
    expect(faults).toEqual([expect.stringMatching(/cut\.json is not valid JSON, or is cut short/)]);
  });

  test('that is empty or missing says so', async () => {
    const folder = folderOf({});
    await expect(readExportFolder(folder)).rejects.toThrow('holds neither OpenLineage events');
    await expect(readExportFolder(path.join(folder, 'none'))).rejects.toThrow('does not exist');
  });
});

describe('events', () => {
  const event = (runId: string, day: number, rest: object) => ({
    eventTime: `2026-01-0${day}T00:00:00Z`,
    run: { runId },
    job: { namespace: 'n', name: 'J' },
    ...rest,
  });

  test("show a job's latest run that names datasets, with all of that run's events", () => {
    const events = [
      event('old', 1, { inputs: [named('old')] }),
      event('new', 2, { inputs: [named('a')] }),
      event('new', 3, { outputs: [named('b')] }),
      event('started', 4, {}),
    ];
    expect(titles(pictureAcross(new CardIndex(graphOfEvents(events)), DEFAULT_VIEW))).toEqual(['J', 'a.csv', 'b.csv']);
  });

  test('without column lineage end a path with a gap, not in silence', () => {
    const table = (name: string) => ({
      namespace: 'postgres://db',
      name,
      facets: { schema: { fields: [{ name: 'y' }] } },
    });
    const atlas = new CardIndex(graphOfEvents([event('r', 1, { inputs: [table('raw')], outputs: [table('mart')] })]));
    const at = (name: string) =>
      pictureAcross(atlas, { ...DEFAULT_VIEW, selected: { card: cardId('dataset', table(name)), row: 'y' } });
    expect(litWires(at('raw'))).toEqual(['raw[y] -> J[not known] (unknown)']);
    expect(litWires(at('mart'))).toEqual(['J[not known] -> mart[y] (unknown)']);
    for (const name of ['raw', 'mart']) expect(at(name).details!.subtitle).toContain('may be incomplete');
  });

  test('of any shape cost only what is malformed', () => {
    const columnLineage = {
      fields: { y: { inputFields: [null, 7, { ...named('a'), field: 'x', transformations: 'no' }] }, z: null },
      dataset: {},
    };
    const odd = event('r', 1, {
      inputs: [null, { name: 1 }],
      outputs: [{ ...named('b'), facets: { schema: [], columnLineage } }],
    });
    expect(litWires(drawn(graphOfEvents([odd, { job: 'text' }])))).toEqual([
      'J[kind not stated] -> b.csv[y]',
      'a.csv[x] -> J[kind not stated]',
    ]);
  });
});

test("a catalog's lists add other tools' hops, and a nested job still leads to its file", async () => {
  const { workspace } = await drawing({ One: jobs.One });
  const { namespace } = workspace.jobs()[0]!.job;
  const from = (name: string, field: string, more = {}) => ({
    namespace: 'file',
    dataset: `/${name}.csv`,
    field,
    ...more,
  });
  const formula = { transformationType: 'TRANSFORMATION', transformationDescription: 'x + 1' };
  const lists = {
    source: 'Marquez',
    faults: [],
    datasets: [
      { ...named('a'), fields: [{ name: 'x' }] },
      {
        ...named('b'),
        fields: [{ name: 'y' }],
        columnLineage: [{ name: 'y', inputFields: [from('a', 'x', formula), from('stale', 'x')] }],
      },
      {
        ...named('mart'),
        fields: [{ name: 'total' }],
        columnLineage: [{ name: 'total', inputFields: [from('b', 'y')] }],
      },
    ],
    jobs: [
      { namespace, name: 'Main.One', inputs: [named('a')], outputs: [named('b')] },
      { namespace: 'dbt', name: 'shop.mart', inputs: [named('b')], outputs: [named('mart')] },
    ],
  };

  const picture = drawn(withOwnPlaces(graphOfMarquez(lists), workspace.jobs()));
  expect(litWires(picture)).toEqual([
    'Main.One[x + 1] -> b.csv[y] (assumed)',
    'a.csv[x] -> Main.One[x + 1]',
    'b.csv[y] -> shop.mart[kind not stated]',
    'shop.mart[kind not stated] -> mart.csv[total]',
    'stale.csv[x] -> Main.One[x + 1] (assumed)',
  ]);
  expect(picture.cards.filter(({ opens }) => opens).map(({ title }) => title)).toEqual(['Main.One']);
});

test("of another producer's several transformations on one edge, the strongest counts", () => {
  const transformations = ['IDENTITY', 'AGGREGATION'].map((subtype) => ({ type: 'DIRECT', subtype }));
  const fields = { y: { inputFields: [{ ...named('a'), field: 'x', transformations }] } };
  const outputs = [{ ...named('b'), facets: { columnLineage: { fields } } }];
  const { jobs } = graphOfEvents([{ job: { namespace: 'spark', name: 'Sum' }, inputs: [named('a')], outputs }]);
  expect(jobs[0]!.edges[0]!.kind).toBe('aggregation');
});
