import { distinct, groupsOf } from '../../model/collections';
import type { Card, Picture, Wire } from '../../model/picture';
import { compareText, count } from '../../model/text';
import { originalOf } from '../../model/view';
import { limited } from './details';
import { wire } from './wires';

const MANY = 3;

/** A fact table's load joins many dimensions. As rows of one card, they leave the value's path in sight. */
export function withLookupsJoined(cards: Card[], wires: Wire[]): Pick<Picture, 'cards' | 'wires'> {
  const lookups = cards.flatMap((card) => {
    const own = wires.filter(({ from, to }) => from.card === card.id || to.card === card.id);
    const onlyDecides = card.kind === 'dataset' && card.rows.every((row) => row.onlyDecides);
    const [first] = own;
    return first && onlyDecides && own.every(({ from }) => from.card === card.id) ? { card, own, step: first.to } : [];
  });
  const groups = groupsOf(lookups, ({ step }) => step.card).filter(({ length }) => length >= MANY);
  const replaced = new Set(groups.flat().map(({ card }) => card.id));
  const joined = groups.map((group) => {
    const [{ card: first }] = group;
    const own = group.flatMap((each) => each.own);
    const entries = limited(own.flatMap(({ details }) => details.entries));
    const details = { title: count(group.length, 'dataset'), subtitle: 'that decide the rows', entries };
    const rows = group.map(({ card }) => ({
      id: card.id,
      label: card.title,
      note: card.rows.map(({ label }) => label).join(', '),
      isLit: true,
      onlyDecides: true,
      doubt: card.doubt,
      leadsTo: originalOf(card.id),
    }));
    rows.sort((a, b) => compareText(a.label, b.label));
    const { title, subtitle } = details;
    const doubt = own.find((each) => each.doubt)?.doubt;
    return {
      card: { ...first, title, subtitle, rows, details, folded: 0, doubt: undefined },
      wires: own.map(({ to }) => wire({ card: first.id }, to, { style: 'influence', isLit: true, doubt, details })),
    };
  });
  const all = [...wires.filter(({ from }) => !replaced.has(from.card)), ...joined.flatMap((each) => each.wires)];
  return {
    cards: [...cards.filter(({ id }) => !replaced.has(id)), ...joined.map(({ card }) => card)],
    wires: distinct(all, ({ id }) => id),
  };
}
