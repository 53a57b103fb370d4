import type { Influence, Use } from '../../model/step';
import { combineRows, use, type Field } from '../flow';
import { cells, influenceOf, isErrorColumn, passOn, rowsByColumn } from '../passing';
import type { Handler, Site } from '../site';

/** Data quality components: they keep the flow, and add or replace a few columns. */
export const QUALITY: Record<string, Handler> = {
  tAddCRCRow: (site) =>
    addColumns(
      site,
      cells(site, 'IMPLICATION', 'SCHEMA_COLUMN', 'USE_IN_CRC').flatMap((cell) =>
        use(site.main.field(cell?.text ?? ''), 'transformation', true),
      ),
    ),
  tAddLocationFromIP: (site) => addColumns(site, use(own(site, 'INPUT_COLUMN'), 'transformation')),
  tStandardizePhoneNumber(site) {
    const country = site.settings.isOn('COUNTRY_CUSTOME') ? undefined : own(site, 'COUNTRY_CODE');
    addColumns(site, [...use(own(site, 'PHONE_NUMBER'), 'transformation'), ...use(country, 'transformation')]);
  },
  tDataMasking(site) {
    const masked = rowsByColumn(site, 'MODIF_TABLE', 'INPUT_COLUMN');
    // With the original rows sent on as well, nothing is hidden.
    const hides = !site.settings.isOn('OUTPUT_ORIGINAL');
    passOn(site, [], ({ name }, incoming) =>
      masked.has(name)
        ? { uses: use(incoming, 'transformation', hides), expression: masked.get(name)?.[0]?.FUNCTION?.text }
        : undefined,
    );
  },
  tReplaceList(site) {
    const replaced = new Set(cells(site, 'COLUMN_OPTIONS', 'SCHEMA_COLUMN', 'REPLACE').map((cell) => cell?.text));
    const lookedUp = [
      ...use(other(site, 'LOOKUP_REPLACEMENT_COLUMN'), 'transformation'),
      ...use(other(site, 'LOOKUP_SEARCH_COLUMN'), 'conditional'),
    ];
    withLookup(site, [], (name, incoming) =>
      replaced.has(name)
        ? [...use(incoming, 'transformation'), ...use(incoming, 'conditional'), ...lookedUp]
        : use(incoming),
    );
  },
  tIntervalMatch(site) {
    const keys = [own(site, 'MAIN_COLUMN'), other(site, 'LOOKUP_MIN'), other(site, 'LOOKUP_MAX')].flatMap((field) =>
      use(field),
    );
    withLookup(site, site.influence('join', keys), (_, incoming) => use(incoming ?? other(site, 'LOOKUP_COLUMN')));
  },
  tFuzzyMatch(site) {
    const [word, candidate] = [own(site, 'MATCH'), other(site, 'LOOKUP_COLUMN')];
    const distance = [...use(word, 'transformation'), ...use(candidate, 'transformation')];
    withLookup(site, site.influence('join', [...use(word), ...use(candidate)]), (name, incoming) =>
      incoming ? use(incoming) : name === 'MATCHING' ? use(candidate, 'transformation') : distance,
    );
  },
  tMatchGroup(site) {
    const rules = site.component.data?.all('ruleMatchers').flatMap((matcher) => matcher.all('joinkeys')) ?? [];
    const matched = rules.map((rule) =>
      rule
        .all('columnMap')
        .find((entry) => entry.value('key') === 'INPUT_COLUMN')
        ?.text('value'),
    );
    const keys = [
      ...matched,
      ...cells(site, 'JOIN_KEY', 'INPUT_COLUMN'),
      ...cells(site, 'BLOCKING_DEFINITION', 'INPUT_COLUMN'),
    ];
    const uses = keys.flatMap((cell) => use(site.main.field(cell?.text ?? ''), 'transformation'));
    passOn(site, influenceOf(site, 'group', keys), (_, incoming) => (incoming ? undefined : { uses }));
  },
  tRuleSurvivorship(site) {
    // The rows pass, and each group gains one row whose values the rules pick from its others.
    const rules = site.settings.table('OPERATIONS');
    const picked = new Set(rules.map((rule) => (rule.OUTPUT_COLUMN ?? rule.INPUT_COLUMN)?.text));
    const tested = rules.flatMap((rule) => use(site.main.field(rule.INPUT_COLUMN?.text ?? ''), 'conditional'));
    passOn(site, influenceOf(site, 'group', [site.settings.text('GRP_ID')]), ({ name }, incoming) =>
      incoming && !picked.has(name) ? undefined : { uses: incoming ? use(incoming, 'aggregation') : tested },
    );
  },
};

function addColumns(site: Site, uses: Use[]): void {
  passOn(site, [], (column, incoming) => (incoming || isErrorColumn(column) ? undefined : { uses }));
}

function withLookup(
  site: Site,
  influences: Influence[],
  usesOf: (name: string, incoming: Field | undefined) => Use[],
): void {
  site.produce(combineRows([site.main, site.lookup, { influences }]), ({ name, place }, label) =>
    site.step(label, usesOf(name, site.main.field(name)), { place }),
  );
}

function own(site: Site, setting: string): Field | undefined {
  return site.main.field(site.settings.value(setting));
}

function other(site: Site, setting: string): Field | undefined {
  return site.lookup.field(site.settings.value(setting).replace(/^\w+\./, ''));
}
