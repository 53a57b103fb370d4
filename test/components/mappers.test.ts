import { describe, expect, it } from 'vitest';
import { job, type MapperTable, type Row } from '../support/job-builder';
import { analyse, check, edges, lookingUp, reading, through, writing } from '../support/lineage';

function mapping(columns: string, tables: { inputs?: MapperTable[]; variables?: Row; outputs: MapperTable[] }) {
  const builder = reading(columns)
    .map('tMap_1', { inputs: [{ name: 'row1' }], ...tables })
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1');
  for (const { name, entries, attributes } of tables.outputs) {
    if (!attributes?.isJoinTableOf) writing(builder, 'tMap_1', Object.keys(entries ?? {}).join(' '), name);
  }
  return builder;
}

describe('tMap', () => {
  it('tells copies, functions, conditions and constants apart', () =>
    check(
      mapping('id gross exempt mail', {
        outputs: [
          {
            name: 'out',
            entries: {
              key: ' (row1.id) ',
              net: 'row1.exempt ? 0 : row1.gross',
              day: 'TalendDate.getCurrentDate()',
              empty: '',
              hash: 'DigestUtils.md5Hex(row1.mail);',
            },
          },
        ],
      }),
      `out.key <- in.id
       out.net <- if(in.exempt) f(in.gross)
       out.day <- constant
       out.empty <- constant
       out.hash <- masked f(in.mail)`,
    ));

  it('takes both sides of a join key, and filters, as influences', () =>
    check(
      lookingUp(
        mapping('id code status', {
          inputs: [
            { name: 'row1', filter: 'row1.status.equals("open")' },
            { name: 'row2', entries: { code: 'row1.code.trim()', label: '' } },
          ],
          outputs: [{ name: 'out', entries: { label: 'row2.label' } }],
        }),
        'tMap_1',
        'code label',
      ),
      `out.label <- lookup.label
       out rows: join in.code
       out rows: filter in.status
       out rows: join lookup.code`,
    ));

  it('ignores the keys of an all-rows lookup and a filter that is switched off', () =>
    check(
      lookingUp(
        mapping('id', {
          inputs: [
            { name: 'row1' },
            { name: 'row2', entries: { code: 'row1.id' }, attributes: { matchingMode: 'ALL_ROWS' } },
          ],
          outputs: [{ name: 'out', entries: { id: 'row1.id' }, attributes: { expressionFilter: 'row1.id > 0' } }],
        }),
        'tMap_1',
        'code',
      ),
      'out.id <- in.id',
    ));

  it("gives a reject the other outputs' filters", () =>
    check(
      mapping('id amount', {
        outputs: [
          { name: 'bad', entries: { id: 'row1.id' }, attributes: { reject: 'true' } },
          { name: 'good', entries: { id: 'row1.id' }, filter: 'row1.amount > 0' },
          { name: 'every', entries: { id: 'row1.id' } },
        ],
      }),
      `bad.id <- in.id
       bad rows: filter in.amount
       every.id <- in.id
       good.id <- in.id
       good rows: filter in.amount`,
    ));

  it("follows variables, also one that holds the previous row's value", () =>
    check(
      mapping('a b', {
        variables: { previous: 'Var.current', current: 'row1.a', total: 'Var.total + row1.b' },
        outputs: [{ name: 'out', entries: { previous: 'Var.previous', total: 'Var.total' } }],
      }),
      `out.previous <- in.a
       out.total <- f(in.b)`,
    ));

  it('adds the rows of a join table to its output', () =>
    check(
      mapping('a b', {
        outputs: [
          { name: 'out', entries: { x: 'row1.a' } },
          { name: 'more', entries: { x: 'row1.b' }, attributes: { isJoinTableOf: 'out' } },
        ],
      }),
      'out.x <- in.a in.b',
    ));

  it("sets a reloaded lookup's globals before its query is read", () =>
    check(
      mapping('id', {
        inputs: [
          { name: 'row1' },
          {
            name: 'row2',
            attributes: { lookupMode: 'RELOAD' },
            xml: '<globalMapKeysValues name="&quot;wanted&quot;" expression="row1.id"/>',
          },
        ],
        outputs: [{ name: 'out', entries: { name: 'row2.name' } }],
      })
        .node(
          'tMysqlInput_1',
          { HOST: '"db"', DBNAME: '"crm"', QUERY: '"select name from people where id = " + globalMap.get("wanted")' },
          'name',
        )
        .flow('tMysqlInput_1', 'row2', 'tMap_1', { lookup: true }),
      `out.name <- people.name
       out rows: filter in.id
       out rows: filter people.id`,
    ));

  it('says so when an expression names a missing column or is not Java', () =>
    check(
      mapping('a', { outputs: [{ name: 'out', entries: { x: 'row1.gone', y: 'row1.a.trim(', z: 'row1.a' } }] }),
      `out.x <- [unknown: missing-column]
       out.y <- f(in.a) [assumed: unparsed-java]
       out.z <- in.a`,
    ));

  it('shares steps, so that a chain of 300 mappers that each mix two columns stays small', async () => {
    const builder = reading('a b');
    let [source, row] = ['tFileInputDelimited_1', 'row1'];
    for (let index = 1; index <= 300; index++) {
      const [name, output] = [`tMap_${index}`, index === 300 ? 'out' : `out${index}`];
      const mixed = `${row}.a + ${row}.b`;
      builder
        .map(name, { inputs: [{ name: row }], outputs: [{ name: output, entries: { a: mixed, b: mixed } }] })
        .flow(source, row, name);
      [source, row] = [name, output];
    }
    expect(edges(await analyse(writing(builder, source, 'a')))).toEqual(['out.a <- f(in.a) f(in.b)']);
  });
});

it('tXMLMap picks nodes out of a document, and builds one', () => {
  const data = `<nodeData><inputTrees name="row1"/><outputTrees name="out">
    <nodes name="id" expression="row1.id"/><nodes name="city" expression="[row1.body:/root/city]"/>
    <nodes name="doc"><children name="root"><children name="a" expression="row1.id"/></children></nodes>
    </outputTrees></nodeData>`;
  const builder = reading('id body')
    .node('tXMLMap_1', {}, { out: 'id city doc' }, data)
    .flow('tFileInputDelimited_1', 'row1', 'tXMLMap_1');
  return check(
    writing(builder, 'tXMLMap_1', 'id city doc'),
    'out.id <- in.id \n out.city <- f(in.body) \n out.doc <- f(in.id)',
  );
});

describe('tHMap', () => {
  const builder = () => through('tHMap', { HMAP_PATH: '"Jobs/Load/tHMap_1"' }, 'no first last', 'number name');

  it('reads its map file', () =>
    check(builder(), 'out.number <- in.no \n out.name <- f(in.first) f(in.last)', {
      'Maps/Jobs/Load/tHMap_1.xml': `<root><outputMapElem name='root'><child name='row'>
        <loop>SimpleLoop(in$/root/row,{Filter})</loop>
        <child name='number'><value>in$/root/row/no</value></child>
        <child name='name'><value>Concat(in$/root/row/first,in$/root/row/last)</value></child>
        </child></outputMapElem></root>`,
    }));

  it('names the missing map as a gap', () =>
    check(builder(), 'out.number <- [unknown: missing-map] \n out.name <- [unknown: missing-map]'));
});

it('a job without components has no lineage', () => check(job(), ''));

it('a variable that the mapper lacks is a gap', () =>
  check(
    mapping('a', { outputs: [{ name: 'out', entries: { x: 'Var.none' } }] }),
    'out.x <- [unknown: missing-column]',
  ));

it("tMap's auto-conversion transforms a column whose type changes", () => {
  const entries = ['a', 'b'].map((name) => `<mapperTableEntries name="${name}" expression="row1.${name}"/>`).join('');
  const data = `<nodeData><outputTables name="out">${entries}</outputTables><inputTables name="row1"/></nodeData>`;
  const builder = reading('a b')
    .node('tMap_1', { ENABLE_AUTO_CONVERT_TYPE: true }, { out: 'a:Integer b' }, data)
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1');
  return check(writing(builder, 'tMap_1', 'a:Integer b'), 'out.a <- f(in.a) \n out.b <- in.b');
});
