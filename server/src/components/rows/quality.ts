import type { Influence, Step, Use } from '../../model/step';
import { nameFile } from '../../naming/paths';
import { isErrorColumn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { allOf } from '../declaration';
import { combineRows, use, type Field } from '../flow';
import { passOnWithGaps } from '../unknown';

/** Data quality components: they keep the flow, and add or replace a few columns. */
export const QUALITY: Record<string, Handler> = {
  tAddCRCRow(context) {
    const checked = context.settings.texts('IMPLICATION', 'SCHEMA_COLUMN', 'USE_IN_CRC');
    const uses = checked.flatMap((name) => use(context.flows.main.field(name), 'transformation', { masking: true }));
    addColumns(context, uses);
  },
  // From Talend Exchange.
  tHashRow({ settings, flows }) {
    const hashed = settings.texts('COLUMN_CONFIG', 'SCHEMA_COLUMN', 'USE').map((name) => flows.main.field(name));
    const base = settings.isOn('EXPOSE_HASH_BASE') ? settings.value('HASH_BASE_OUTPUT_COLUMN') : undefined;
    flows.passOn([], ({ name }) => {
      const masking = name === settings.value('OUTPUT_COLUMN');
      return masking || name === base
        ? { uses: hashed.flatMap((field) => use(field, 'transformation', { masking })) }
        : undefined;
    });
  },
  tGenKey(context) {
    const names = context.settings.texts('ALGO', 'PRECOLUMN');
    addColumns(
      context,
      names.flatMap((name) => use(context.flows.main.field(name), 'transformation')),
    );
  },
  tDuplicateRow({ settings, flows }) {
    const modified = settings.rowsBy('MODIF_TABLE', 'INPUT_COLUMN');
    flows.passOn([], ({ name }, incoming) =>
      modified.has(name) ? { uses: use(incoming, 'transformation') } : undefined,
    );
  },
  // The preparation's steps lie on the Data Preparation server, and may change any column.
  ...allOf('tDataprepRun DataPrepRun', (context) => {
    const name = context.settings.value('PREPARATION_NAME', 'configuration.preparationIdentifier', 'PREPARATION_PATH');
    passOnWithGaps(context, 'opaque-code', `The steps of the preparation ${name} are not in the project`);
  }),
  tAddLocationFromIP(context) {
    const { settings, datasets, naming } = context;
    if (settings.has('DATABASE_FILEPATH')) datasets.read(nameFile(naming, settings.part('DATABASE_FILEPATH')));
    addColumns(context, use(mainField(context, 'INPUT_COLUMN'), 'transformation'));
  },
  tStandardizePhoneNumber(context) {
    const country = context.settings.isOn('COUNTRY_CUSTOME') ? undefined : mainField(context, 'COUNTRY_CODE');
    addColumns(context, [
      ...use(mainField(context, 'PHONE_NUMBER'), 'transformation'),
      ...use(country, 'transformation'),
    ]);
  },
  tDataMasking({ settings, flows }) {
    const masked = settings.rowsBy('MODIF_TABLE', 'INPUT_COLUMN');
    // If the original rows are sent on as well, nothing is hidden.
    const masking = !settings.isOn('OUTPUT_ORIGINAL');
    flows.passOn([], ({ name }, incoming) => {
      const rule = masked.get(name)?.[0];
      return rule && { uses: use(incoming, 'transformation', { masking }), expression: rule.FUNCTION?.text };
    });
  },
  tReplaceList(context) {
    const replaced = new Set(context.settings.texts('COLUMN_OPTIONS', 'SCHEMA_COLUMN', 'REPLACE'));
    const lookedUp = [
      ...use(lookupField(context, 'LOOKUP_REPLACEMENT_COLUMN'), 'transformation'),
      ...use(lookupField(context, 'LOOKUP_SEARCH_COLUMN'), 'conditional'),
    ];
    withLookup(context, [], (name, incoming) =>
      replaced.has(name)
        ? [...use(incoming, 'transformation'), ...use(incoming, 'conditional'), ...lookedUp]
        : use(incoming),
    );
  },
  tIntervalMatch(context) {
    const keys = [
      mainField(context, 'MAIN_COLUMN'),
      lookupField(context, 'LOOKUP_MIN'),
      lookupField(context, 'LOOKUP_MAX'),
    ];
    const join = context.steps.influenceOfAll('join', keys);
    withLookup(context, join, (_, incoming) => use(incoming ?? lookupField(context, 'LOOKUP_COLUMN')));
  },
  tFuzzyMatch(context) {
    const [word, candidate] = [mainField(context, 'MATCH'), lookupField(context, 'LOOKUP_COLUMN')];
    const distance = [...use(word, 'transformation'), ...use(candidate, 'transformation')];
    withLookup(context, context.steps.influenceOfAll('join', [word, candidate]), (name, incoming) =>
      incoming ? use(incoming) : name === 'MATCHING' ? use(candidate, 'transformation') : distance,
    );
  },
  tMatchGroup({ component, settings, flows }) {
    const rules = component.data?.all('ruleMatchers').flatMap((matcher) => matcher.all('joinkeys')) ?? [];
    const matched = rules.map((rule) =>
      rule
        .all('columnMap')
        .find((entry) => entry.value('key') === 'INPUT_COLUMN')
        ?.text('value'),
    );
    const keys = [
      ...matched,
      ...settings.cells('JOIN_KEY', 'INPUT_COLUMN'),
      ...settings.cells('BLOCKING_DEFINITION', 'INPUT_COLUMN'),
    ];
    const uses = keys.flatMap((cell) => use(flows.main.field(cell), 'transformation'));
    flows.passOn(flows.influenceOf('group', keys), (_, incoming) => (incoming ? undefined : { uses }));
  },
  tRuleSurvivorship({ settings, flows }) {
    // All rows pass, and each group gains a survivor row, whose values the rules pick from the group.
    const rules = settings.table('OPERATIONS');
    const picked = new Set(rules.map((rule) => (rule.OUTPUT_COLUMN ?? rule.INPUT_COLUMN)?.text));
    const tested = rules.flatMap((rule) => use(flows.main.field(rule.INPUT_COLUMN), 'conditional'));
    flows.passOn(flows.influenceOf('group', [settings.text('GRP_ID')]), ({ name }, incoming) =>
      incoming && !picked.has(name) ? undefined : { uses: incoming ? use(incoming, 'aggregation') : tested },
    );
  },
};

function addColumns({ flows }: ComponentContext, uses: Use[]): void {
  flows.passOn([], (column, incoming) => (incoming || isErrorColumn(column) ? undefined : { uses }));
}

function withLookup(
  { flows, steps }: ComponentContext,
  influences: Influence[],
  usesOf: (name: string, incoming: Field | undefined) => Use[],
): void {
  flows.send(combineRows([flows.main, flows.lookup, { influences }]), ({ name, place }, label) =>
    steps.make(label, usesOf(name, flows.main.field(name)), { place }),
  );
}

function mainField({ settings, flows }: ComponentContext, setting: string): { step: Step } {
  return flows.named(settings.text(setting));
}

function lookupField({ settings, flows }: ComponentContext, setting: string): { step: Step } {
  return flows.named(settings.text(setting), flows.lookup);
}
