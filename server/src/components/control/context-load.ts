import { flatten, HOLE, render, textOf } from '../../java/value';
import { originsOf } from '../../model/origins';
import { textAt, type Place, type PlacedText } from '../../model/place';
import type { Step } from '../../model/step';
import { causeOf, isBlank, type NamePart } from '../../naming/name-part';
import { hasContent, readContextLines, type ContextFileLayout } from '../../talend/context-file';
import { redact } from '../../talend/secrets';
import type { ComponentContext } from '../context/index';
import type { TextFileLayout } from '../job-walk';

const FALLBACK = "so the job's stored values are used.";

/** Follows the implicit context load. Here the job itself, with its settings, takes the place of a component. */
export function loadImplicitContext(context: ComponentContext): void {
  const { walk, settings, java } = context;
  const usesProject = settings.isOn('IMPLICITCONTEXT_USE_PROJECT_SETTINGS');
  const setting = (name: string): PlacedText | undefined => {
    const shared = usesProject ? walk.host.projectSetting(name) : undefined;
    const place =
      (settings.text(name) ?? settings.text('IMPLICITCONTEXT_USE_PROJECT_SETTINGS'))?.place ?? walk.item.place;
    return shared === undefined ? settings.text(name) : textAt(shared, place);
  };
  const flag = setting('IMPLICIT_TCONTEXTLOAD');
  if (flag?.text !== 'true') return;
  if (setting('FROM_DATABASE_FLAG_IMPLICIT_CONTEXT')?.text === 'true')
    return reportUnknowable(context, 'a database', flag.place);
  const separator = textOf(java.evaluate(setting('FIELDSEPARATOR'))) || ';';
  const path = settings.partOf(setting('IMPLICIT_TCONTEXTLOAD_FILE'));
  if (!isBlank(path)) loadFile(context, path, { separator });
}

/** tContextLoad takes rows of `key` and `value`. We know them if a text file or the job itself lists them. */
export function loadContext(context: ComponentContext): void {
  const { component, walk, flows, steps } = context;
  const { main } = flows;
  const [key, value] = [main.field('key') ?? main.fields[0], main.field('value') ?? main.fields[1]];
  flows.passOn();
  if (!key || !value) return;
  const names = walk.literalRows.get(key.step);
  if (names) {
    const setting = { layer: 'java', place: value.step.place, from: context.name } as const;
    names.forEach((name, row) =>
      walk.variables.assign(walk.store, render(name.pieces), steps.valueOf(value.step, row), setting),
    );
    return;
  }
  const values = fileColumns(context, value.step);
  const keys = fileColumns(context, key.step);
  if (keys.size === 0) {
    const isDatabase = main.sources.some(({ kind }) => kind === 'table');
    return reportUnknowable(context, isDatabase ? 'a database' : 'rows that only a run can give', component.place);
  }
  for (const [layout, keyIndex] of keys) {
    const { path, separator, headerLines } = layout;
    loadFile(context, path, { separator, headerLines, columns: [keyIndex, values.get(layout) ?? -1] });
  }
}

/** The text files that a column comes from, with its position in each. */
function fileColumns({ walk }: ComponentContext, step: Step): Map<TextFileLayout, number> {
  const columns = new Map<TextFileLayout, number>();
  for (const { dataset, column, kind } of originsOf(step).origins) {
    const layout = kind && walk.fileLayouts.get(dataset);
    if (layout) columns.set(layout, layout.columns.indexOf(column));
  }
  return columns;
}

function loadFile(context: ComponentContext, path: NamePart, layout: ContextFileLayout): void {
  const { walk } = context;
  const name = render(path.pieces).replaceAll('\\', '/');
  const isNameKnown = !flatten(path.pieces).split(/[/\\]/).at(-1)?.includes(HOLE);
  const found = isNameKnown ? walk.host.contextFile(name) : undefined;
  if (!found) return reportMissingFile(context, path);
  const place = causeOf(path);
  if ('problem' in found)
    return reportNotLoaded(context, found.problem.message, "Until then, the job's stored values are used.", place);
  const from = found.file.split('/').at(-1);
  const lines = readContextLines(found.text, layout);
  if (lines.length === 0 && hasContent(found.text, layout)) {
    // A spreadsheet may have saved the file with its own separator.
    const advice = `Save it with the job's separator, ${JSON.stringify(layout.separator ?? '=')}.`;
    reportNotLoaded(context, `No line of ${from} has a key and a value, ${FALLBACK}`, advice, place);
  }
  for (const { key, value, start, end } of lines) {
    walk.variables.load(walk.store, key, value, {
      layer: 'context-file',
      place: { file: found.file, start, end },
      from,
    });
  }
}

function reportMissingFile(context: ComponentContext, path: NamePart): void {
  const name = redact(render(path.pieces));
  if (flatten(path.pieces).endsWith(HOLE) || !name) {
    const shown = name.startsWith('context.') ? `, ${name},` : '';
    return reportUnknowable(context, `a file whose path${shown} is given only at run time`, causeOf(path));
  }
  const advice =
    'Put a file of that name into a context folder, name its folder with --context-folder or the contextFolders setting, or set the values under contextValues in talend-lineage.yaml.';
  const finding = `Context values are loaded from ${name}, which was not found, ${FALLBACK}`;
  reportNotLoaded(context, finding, advice, causeOf(path));
}

function reportUnknowable(context: ComponentContext, source: string, place: Place): void {
  const advice =
    'If they differ, set the real ones under contextValues in talend-lineage.yaml, or in contextReplacement.txt.';
  reportNotLoaded(context, `Context values are loaded from ${source}, ${FALLBACK}`, advice, place);
}

function reportNotLoaded({ walk, report }: ComponentContext, finding: string, advice: string, place: Place): void {
  // A user who has set values in the configuration has already done what the message asks.
  if (walk.variables.manual.size > 0) return;
  report.assumed('context-not-loaded', finding, place);
  report.problem({ code: 'context-not-loaded', message: `${finding} ${advice}`, place });
}
