import { flatten, HOLE, render, textOf } from '../../java/value';
import { originsOf } from '../../model/origins';
import { textAt, type Place, type PlacedText } from '../../model/place';
import type { Step } from '../../model/step';
import { causeOf, isBlank, type NamePart } from '../../naming/name-part';
import { hasContent, readContextLines, type ContextFileLayout } from '../../talend/context-file';
import { redact } from '../../talend/secrets';
import { literalRows, valueOfColumn } from '../flow';
import { passOn } from '../passing';
import type { Site } from '../site';
import { textFileLayouts, type TextFileLayout } from '../stores/files';

/** The job's implicit context load. `site` stands for the job itself, and has the job's settings. */
export function loadImplicitContext(site: Site): void {
  const { settings, run } = site;
  const usesProject = settings.isOn('IMPLICITCONTEXT_USE_PROJECT_SETTINGS');
  const setting = (name: string): PlacedText | undefined => {
    const shared = usesProject ? run.host.projectSetting(name) : undefined;
    const place =
      (settings.text(name) ?? settings.text('IMPLICITCONTEXT_USE_PROJECT_SETTINGS'))?.place ?? run.item.place;
    return shared === undefined ? settings.text(name) : textAt(shared, place);
  };
  const flag = setting('IMPLICIT_TCONTEXTLOAD');
  if (flag?.text !== 'true') return;
  if (setting('FROM_DATABASE_FLAG_IMPLICIT_CONTEXT')?.text === 'true')
    return reportUnknowable(site, 'a database', flag.place);
  const separator = textOf(site.evaluate(setting('FIELDSEPARATOR'))) || ';';
  const path = site.partOf(setting('IMPLICIT_TCONTEXTLOAD_FILE'));
  if (!isBlank(path)) loadFile(site, path, { separator });
}

/** tContextLoad takes `key` and `value` rows. They can be known if they come from a text file or from the job. */
export function loadContext(site: Site): void {
  const { main, run } = site;
  const [key, value] = [main.field('key') ?? main.fields[0], main.field('value') ?? main.fields[1]];
  passOn(site);
  if (!key || !value) return;
  const names = literalRows.get(key.step);
  if (names) {
    const setting = { layer: 'java', place: value.step.place, from: site.name } as const;
    names.forEach((name, row) =>
      run.variables.assign(run.store, render(name.pieces), valueOfColumn(value.step, row), setting),
    );
    return;
  }
  const values = fileColumns(value.step);
  const keys = fileColumns(key.step);
  if (keys.size === 0) {
    const isDatabase = main.sources.some(({ kind }) => kind === 'table');
    return reportUnknowable(site, isDatabase ? 'a database' : 'rows that only a run can give', site.component.place);
  }
  for (const [layout, keyIndex] of keys) {
    const { path, separator, headerLines } = layout;
    loadFile(site, path, { separator, headerLines, columns: [keyIndex, values.get(layout) ?? -1] });
  }
}

/** The text files that a column comes from, with its position in each. */
function fileColumns(step: Step): Map<TextFileLayout, number> {
  const columns = new Map<TextFileLayout, number>();
  for (const { dataset, column, kind } of originsOf(step).origins) {
    const layout = kind && textFileLayouts.get(dataset);
    if (layout) columns.set(layout, layout.columns.indexOf(column));
  }
  return columns;
}

function loadFile(site: Site, path: NamePart, layout: ContextFileLayout): void {
  const { run } = site;
  const name = render(path.pieces).replaceAll('\\', '/');
  const found = /[^/]*$/.exec(flatten(path.pieces).replaceAll('\\', '/'))?.[0].includes(HOLE)
    ? undefined
    : run.host.contextFile(name);
  if (!found) return reportMissingFile(site, path);
  const lines = readContextLines(found.text, layout);
  if (lines.length === 0 && hasContent(found.text, layout)) reportOtherLayout(site, found.file, layout, causeOf(path));
  for (const { key, value, start, end } of lines) {
    run.variables.load(run.store, key, value, {
      layer: 'context-file',
      place: { file: found.file, start, end },
      from: found.file.split('/').at(-1),
    });
  }
}

function reportMissingFile(site: Site, path: NamePart): void {
  const name = redact(render(path.pieces));
  if (flatten(path.pieces).endsWith(HOLE) || !name) {
    return reportUnknowable(
      site,
      `a file whose path${name.startsWith('context.') ? `, ${name},` : ''} is given only at run time`,
      causeOf(path),
    );
  }
  const advice =
    'Put a file of that name into a context folder, name its folder with --context-folder or the contextFolders setting, or set the values under contextValues in talend-lineage.yaml.';
  report(
    site,
    `Context values are loaded from ${name}, which was not found, so the job's stored values are used.`,
    advice,
    causeOf(path),
  );
}

/** As when a spreadsheet has saved the file with its own separator. */
function reportOtherLayout(site: Site, file: string, { separator = '=' }: ContextFileLayout, place: Place): void {
  const finding = `No line of ${file.split('/').at(-1)} has a key and a value, so the job's stored values are used.`;
  report(site, finding, `Save it with the job's separator, ${JSON.stringify(separator)}.`, place);
}

function reportUnknowable(site: Site, source: string, place: Place): void {
  const advice =
    'If they differ, set the real ones under contextValues in talend-lineage.yaml, or in contextReplacement.txt.';
  report(site, `Context values are loaded from ${source}, so the job's stored values are used.`, advice, place);
}

function report(site: Site, finding: string, advice: string, place: Place): void {
  // Whoever gave values by hand has done what the message asks.
  if (site.run.variables.hasManualValues) return;
  site.gap('assumed', 'context-not-loaded', finding, place);
  site.report({ code: 'context-not-loaded', message: `${finding} ${advice}`, place });
}
