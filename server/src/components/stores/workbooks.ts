import { nameFile } from '../../naming/paths';
import { passOn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { declared } from '../declaration';
import { passOnWithGaps } from '../unknown';

/** The Excel suite from Talend Exchange. A workbook is opened, its sheets are read and filled, and it is saved. */
export const WORKBOOKS: Record<string, Handler> = {
  tFileExcelWorkbookOpen: passOn,
  tFileExcelWorkbookSave: passOn,
  tFileExcelSheetInput: declared({ needsOneOf: ['WORKBOOK'] }, readSheet),
  tFileExcelSheetOutput: declared({ needsOneOf: ['WORKBOOK'] }, writeSheet),
};

function readSheet(context: ComponentContext): void {
  const { walk, settings, datasets, naming } = context;
  const node = context.find(settings.value('WORKBOOK'));
  const opened = node && walk.contextOf(node).settings;
  if (!opened || opened.isOn('CREATE_EMPTY_WORKBOOK', 'USE_BYTEARRAY')) {
    return passOnWithGaps(context, 'unsupported-setting', 'The workbook is not opened from a file');
  }
  datasets.readRecords(nameFile(naming, opened.part('FILENAME')));
}

function writeSheet(context: ComponentContext): void {
  const { node, walk, settings, flows, datasets, naming } = context;
  const savers = [...walk.graph.nodes.values()].filter(
    ({ component, scope }) =>
      component.type === 'tFileExcelWorkbookSave' &&
      scope === node.scope &&
      component.settings.value('WORKBOOK') === settings.value('WORKBOOK'),
  );
  if (savers.length === 0) return passOnWithGaps(context, 'unsupported-setting', 'Nothing here saves the workbook');
  for (const saver of flows.inputs.length > 0 ? savers : []) {
    datasets.writeRecords(nameFile(naming, walk.contextOf(saver).settings.part('FILENAME')));
  }
}
