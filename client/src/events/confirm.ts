import { commands, window } from 'vscode';
import type { EmitPlan } from '../../../server/src/model/catalog';
import type { EmitOutline } from '../../../server/src/model/requests';
import { count, oneLine } from '../../../server/src/model/text';
import { cautionsOf, describeLeftovers, summariseChanges } from '../../../server/src/transport/plan-wording';
import { setting } from '../settings';

const LISTED_NAMES = 3;
const LINE_LENGTH = 600;
const SEND = 'Send';
const SHOW_PROBLEMS = 'Show problems';

/** Asks before an emit does what a catalog cannot undo. Undefined if the user backs out. */
export async function confirmEmit(
  server: string,
  { context, brokenNames }: EmitOutline,
  plan: EmitPlan | undefined,
): Promise<{ prune: boolean } | undefined> {
  const leftovers = plan?.leftovers ?? [];
  const more = brokenNames.length - LISTED_NAMES;
  const doubts = [
    ...brokenNames.slice(0, LISTED_NAMES),
    ...(more > 0 ? [`The Problems panel has ${more} more like these.`] : []),
    ...(plan ? cautionsOf(plan) : []),
    ...(leftovers.length > 0 ? [describeLeftovers(leftovers)] : []),
  ];
  const when = setting('delivery.askFirst');
  if (when === 'never' || (when !== 'always' && doubts.length === 0)) return { prune: false };

  const prune = `Send and remove ${count(leftovers.length, 'job')}`;
  const changes = plan ? [`Compared with Marquez: ${summariseChanges(plan)}.`] : [];
  const chosen = await window.showWarningMessage(
    `Send the lineage of the context ${context} to ${server}?`,
    { modal: true, detail: [...changes, ...doubts].map((line) => oneLine(line, LINE_LENGTH)).join('\n\n') },
    SEND,
    ...(leftovers.length > 0 ? [prune] : []),
    ...(brokenNames.length > 0 ? [SHOW_PROBLEMS] : []),
  );
  if (chosen === SHOW_PROBLEMS) await commands.executeCommand('workbench.actions.view.problems');
  return chosen === SEND || chosen === prune ? { prune: chosen === prune } : undefined;
}

/** Events that wait for another address belong here only if that one was a slip, which only the user knows. */
export async function confirmRedirect(server: string, kept: { host: string; count: number }): Promise<boolean> {
  const chosen = await window.showWarningMessage(
    `Send the ${count(kept.count, 'event')} kept for ${kept.host} to ${server}?`,
    { modal: true, detail: 'Do so if that address was wrong. Otherwise they go on waiting for it.' },
    SEND,
  );
  return chosen === SEND;
}
