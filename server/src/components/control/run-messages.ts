import { keys } from '../../java/environment';
import { hole, readsData } from '../../java/value';
import type { Use } from '../../model/step';
import type { ComponentContext, Handler } from '../context/index';
import { showText } from './messages';

/** A component that sends messages: its catcher, the catcher's checkbox for it, and the setting behind each column. */
interface Sender {
  catcher: string;
  checkbox: string;
  columns: Record<string, string>;
}

const LOGGED = { message: 'MESSAGE', code: 'CODE' };
const SENDERS: Record<string, Sender> = {
  tWarn: { catcher: 'tLogCatcher', checkbox: 'CATCH_TWARN', columns: LOGGED },
  tDie: { catcher: 'tLogCatcher', checkbox: 'CATCH_TDIE', columns: LOGGED },
  tAssert: {
    catcher: 'tAssertCatcher',
    checkbox: 'CATCH_TASSERT',
    columns: { description: 'DESCRIPTION', status: 'EXPRESSION' },
  },
};

/** Rows that tell of the run can still hold data, as when a tWarn's message is `"No customer " + row1.email`. */
export const RUN_MESSAGES: Record<string, Handler> = {
  ...Object.fromEntries(Object.entries(SENDERS).map(([type, sender]) => [type, sending(sender)])),
  tLogCatcher: catchMessages,
  tAssertCatcher: catchMessages,
  tContextDump: dumpContext,
};

function sending({ catcher, checkbox, columns }: Sender): Handler {
  return (context) => {
    const { name, walk, settings, steps } = context;
    const catchers = [...walk.graph.nodes.values()].filter(
      ({ component }) => component.type === catcher && component.settings.isOn(checkbox),
    );
    for (const [column, setting] of catchers.length > 0 ? Object.entries(columns) : []) {
      const value = settings.evaluate(setting);
      if (!readsData(value)) continue;
      const code = settings.text(setting);
      // An assertion only chooses between "Ok" and "Failed".
      const uses = value.uses.map((use): Use => (setting === 'EXPRESSION' ? { ...use, kind: 'conditional' } : use));
      const step = steps.make(`${name}.${column}`, uses, { place: code?.place, expression: code?.text });
      for (const key of catchers.map((each) => caughtBy(each.name, column))) {
        const earlier = walk.memory.globals.get(key)?.uses ?? [];
        walk.memory.globals.set(key, hole('runtime', [...earlier, { step, kind: 'identity' }]));
      }
    }
    showText(context, 'log');
  };
}

/** A catcher's subjob has no place in the job's order, so it takes its messages from a first pass over the whole job. */
function catchMessages({ name, walk, flows }: ComponentContext): void {
  flows.passOn([], (column) => {
    const key = caughtBy(name, column.name);
    walk.memory.readTooEarly.add(key);
    return { uses: walk.firstPass?.globals.get(key)?.uses ?? [] };
  });
}

function caughtBy(catcher: string, column: string): string {
  return `${column} caught by ${catcher}`;
}

/** Its second column holds each context variable in turn, and so whatever the job has put into them. */
function dumpContext({ walk, flows }: ComponentContext): void {
  const { variables, store } = walk;
  const uses = [...variables.declared.keys()]
    .flatMap((name) => store.get(keys.context(name)) ?? [])
    .filter(readsData)
    .flatMap((value) => value.uses);
  flows.passOn([], (column) => (column.name === flows.columns[1]?.name ? { uses } : undefined));
}
