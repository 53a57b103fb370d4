import type { Message } from '../../model/job-lineage';
import { nameFile } from '../../naming/paths';
import { withoutReports } from '../../naming/namer';
import type { ComponentContext, Handler } from '../context/index';

/** Components that show data to people. They write no dataset. */
export const MESSAGES: Record<string, Handler> = {
  tLogRow({ component, settings, flows, messages }) {
    const steps = flows.columns.flatMap(({ name }) => flows.main.field(name)?.step ?? []);
    const medium = settings.isOn('PRINT_CONTENT_WITH_LOG4J') ? 'log' : 'console';
    messages.push({ medium, place: component.place, steps });
    flows.passOn();
  },
  tLog4J: (context) => showText(context, 'log'),
  tMsgBox: (context) => showText(context, 'console'),
  tSendMail: (context) => showText(context, 'e-mail'),
};

const TEXTS = ['MESSAGE', 'DESCRIPTION', 'TITLE', 'SUBJECT', 'TO', 'CC', 'BCC'];

/** Notes what a component's message shows, and lets its rows through. */
export function showText(context: ComponentContext, medium: Message['medium']): void {
  const { component, settings, flows, naming, messages } = context;
  withoutFindings(context, () => {
    const steps = TEXTS.flatMap((name) => settings.evaluate(name).uses.map(({ step }) => step));
    const attachments = settings
      .cells('ATTACHMENTS', 'FILE')
      .map((code) => nameFile(withoutReports(naming), settings.partOf(code)));
    messages.push({ medium, place: component.place, steps, attachments });
  });
  flows.passOn();
}

/** A message feeds no column, so what is unknown in it is neither a gap in the lineage nor a problem. */
function withoutFindings({ walk }: ComponentContext, evaluate: () => void): void {
  const { gaps, problems } = walk.findings;
  const counts = [gaps.length, problems.length] as const;
  evaluate();
  [gaps.length, problems.length] = counts;
}
