import { expect, test } from 'vitest';
import { personalCategory } from '../../server/src/views/privacy/personal-names';
import { loading, mapping, passing, serviceOf } from '../graph/support';
import { job, type SettingValues } from '../support/job-builder';
import { reportOf, reportText } from './support';

const TAGGED = { 'P/talend-lineage.yaml': 'columnTags:\n  - { dataset: a.csv, column: name, tags: [pii] }\n' };
const First = mapping('a', 'b', {
  reads: 'name email',
  entries: { who: 'in.name', hash: 'DigestUtils.sha256Hex(in.name)' },
});

async function places(jobs) {
  const audit = await reportOf('privacy', { First, ...jobs }, TAGGED);
  return audit.places.map(
    ({ path, exposure, jobs }) => `${path.at(-1)} ${exposure} by ${jobs.map(({ name }) => name)}`,
  );
}

const showing = (type: string, settings: SettingValues) =>
  job()
    .node('tFileInputDelimited_1', { FILENAME: '"/b.csv"' }, 'who hash')
    .node(`${type}_1`, settings, 'who hash')
    .flow('tFileInputDelimited_1', 'row1', `${type}_1`);

test('a tag follows the value through jobs, with its masking', async () => {
  expect(await places({ Second: passing('b', 'c', 'who hash') })).toEqual([
    '/b.csv:who clear by First',
    '/b.csv:hash masked by First',
    '/c.csv:who clear by First,Second',
    '/c.csv:hash masked by First,Second',
  ]);
});

test('and so it does in the mapping', async () => {
  const rows = (await reportText('mapping', 'csv', { First, Second: passing('b', 'c', 'who hash') }, TAGGED)).split(
    '\r\n',
  );
  expect(rows.filter((row) => row.startsWith('/c.csv')).map((row) => /pii[^,]*/.exec(row)?.[0])).toEqual([
    'pii',
    'pii (masked)',
  ]);
});

test.each<[string, SettingValues, string]>([
  ['tLogRow', {}, 'console:row1.who'],
  ['tLogRow', { PRINT_CONTENT_WITH_LOG4J: true }, 'log:row1.who'],
  ['tWarn', { MESSAGE: '"No order for " + row1.who' }, 'log:row1.who'],
  ['tJavaRow', { CODE: 'System.out.println("Hello " + input_row.who);' }, 'console:row1.who'],
  ['tJavaRow', { CODE: 'log.info(input_row.who);' }, 'log:row1.who'],
  ['tSendMail', { SUBJECT: '"Welcome " + row1.who' }, 'e-mail:row1.who'],
  ['tSendMail', { ATTACHMENTS: [{ FILE: '"/b.csv"' }] }, 'e-mail:who'],
])('%s with %j is a place', async (type, settings, place) => {
  expect(await places({ Show: showing(type, settings) })).toContain(`${place} clear by First,Show`);
});

test('a message adds neither a gap nor a problem', async () => {
  const { service } = serviceOf({ Show: showing('tSendMail', { MESSAGE: 'context.nowhere + unheardOf' }) });
  expect((await service.jobs())[0]).toMatchObject({ gaps: [], problems: [] });
});

test('says where the trail is lost', async () => {
  const { gaps } = await reportOf('privacy', { First, Lost: showing('tHomeMade', {}) }, TAGGED);
  expect(gaps.at(-1)).toMatchObject({
    status: 'unknown',
    job: { name: 'Lost' },
    component: 'tHomeMade_1',
    from: ['/a.csv:name'],
  });
});

test('suggests only what no tag reaches', async () => {
  const { suggestions } = await reportOf(
    'privacy',
    { First: mapping('a', 'b', { reads: 'name email', entries: { surname: 'in.name' } }) },
    TAGGED,
  );
  expect(suggestions).toMatchObject([{ name: '/a.csv', column: 'email', category: 'e-mail address' }]);
});

test('names look personal in several languages, and others do not', () => {
  const personal =
    'dateDeNaissance Geburtsdatum Straße APELLIDO_1 codice_fiscale telemóvel achternaam PESEL national_id e_mail';
  expect(personal.split(' ').filter((name) => !personalCategory(name, 't'))).toEqual([]);
  const others = 'name hotel_id description address_id true_value nombre_lignes shipping';
  expect(others.split(' ').filter((name) => personalCategory(name, 'products'))).toEqual([]);
  expect(personalCategory('NOMBRE', 'CLIENTE')).toBe("person's name");
});

test('an entry that tags nothing is a warning at its line', async () => {
  const yaml = `columnTags:
  - { dataset: t, column: n, tags: [pii] }
  - { dataset: t, column: nn, tags: [pii] }
tags:
  - { job: Load, tags: [daily] }
  - { job: Lode, tags: [daily] }
  - { dataset: tt, tags: [gold] }`;
  const { service } = serviceOf({ Load: loading('select n from s', 't', 'n') }, { 'P/talend-lineage.yaml': yaml });
  const unused = (await service.check()).findings.filter(({ code }) => code === 'unused-tag');
  expect(unused.map(({ severity, line }) => `${severity} ${line}`)).toEqual(['warning 3', 'warning 6', 'warning 7']);
});
