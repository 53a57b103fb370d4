/** Table-level lineage for what cannot be read in full. */
import { words, type Token } from './tokens';
import type { Name } from './tree';

const BEFORE_TABLE = words('FROM JOIN USING');
const AFTER_TABLES = words('WHERE GROUP ORDER HAVING SELECT SET UNION LIMIT WHEN');
const NO_TABLES = words('SELECT VALUES WHERE LATERAL TABLE ONLY STDIN JOIN ON FROM GROUP ORDER');

/** The names after `FROM`, `JOIN` and `USING`, less the CTEs. Outside a query, `FROM` belongs to a function. */
export function tablesIn(tokens: Token[], isQuery = true): Name[] {
  const tables: Name[] = [];
  const ctes = new Set<string>();
  const visit = (run: Token[], inQuery: boolean, startsWithTable: boolean): void => {
    let inFrom = startsWithTable;
    run.forEach((token, index) => {
      const [before, next] = [run[index - 1]?.word ?? ',', run[index + 1]];
      if (token.word === 'SELECT') inQuery = true;
      if (AFTER_TABLES.has(token.word)) inFrom = false;
      if (inQuery && token.word === 'FROM' && before !== 'DISTINCT') inFrom = true;
      const isTable = inFrom
        ? before === ',' || before === 'FROM' || before === 'JOIN'
        : inQuery && before !== 'FROM' && BEFORE_TABLE.has(before);
      if (token.kind === 'group') visit(token.children, false, isTable && before !== 'USING');
      if (token.kind !== 'name') return;
      const as = index + (next?.kind === 'group' ? 2 : 1);
      if (run[as]?.word === 'AS' && run[as + 1]?.kind === 'group' && /^(WITH|RECURSIVE|,)$/.test(before))
        ctes.add(token.text.toLowerCase());
      else if (
        isTable &&
        !NO_TABLES.has(token.word) &&
        next?.word !== 'TABLE' &&
        (next?.kind !== 'group' || next.children[0]?.word === 'NOLOCK')
      )
        tables.push(token.parts);
    });
  };
  visit(tokens, isQuery, false);
  return tables.filter((name) => name.length > 1 || !ctes.has(name[0]?.text.toLowerCase() ?? ''));
}
