import type { Explanation, GraphGap } from '../../../../server/src/model/graph';

const GAP = /(assumed|unknown) at (\S*) \(([a-z-]+)\): /g;

/** Our own descriptions are `<code> at <component>: <expression>`, then any gaps. Others' are shown as they are. */
export function evidenceIn(text = ''): Explanation {
  const [said = ''] = text.split(GAP, 1);
  const ours =
    /^(?:copy|formula|aggregate|masked|condition|join|filter|group|sort|window)(?: at ([^\s:]+))?(?:: ([^]*)|\s*)$/.exec(
      said,
    );
  const expression = (ours ? (said.startsWith('copy') ? undefined : ours[2]) : said)?.trim() || undefined;
  return { component: ours?.[1], expression, gaps: gapsIn(text) };
}

export function gapsIn(text: string): GraphGap[] {
  const found = [...text.matchAll(GAP)];
  return found.map(({ 0: whole, 1: status, 2: component = '', 3: reason = '', index }, at) => {
    const message = text.slice(index + whole.length, found[at + 1]?.index).trim();
    return { status: status as GraphGap['status'], reason, component, message };
  });
}
