import { expect, test } from 'vitest';
import type { Dataset } from '../../server/src/model/dataset';
import { NameSearch } from '../../server/src/model/search';
import { shortNamer } from '../../server/src/model/short-names';
import { nameShortener, withoutSharedStarts } from '../../server/src/views/diff/short-labels';

const table = (name: string, namespace = 'postgres://db:5432') => ({ kind: 'table', namespace, name }) as Dataset;

function found(text: string): string[] {
  const search = new NameSearch<string>(text);
  const tables = ['orders_old', 'orders'];
  for (const name of tables) search.offer(name, `postgres://db:5432/shop.${name}`, () => name);
  for (const name of tables)
    search.offerColumns(
      `postgres://db:5432/shop.${name}`,
      [{ name: 'subtotal' }, { name: 'total' }],
      (column) => `${name}:${column}`,
    );
  return search.best();
}

test.each(['orders.total', 'ORDERS:total', 'orders › total', 'total orders', 'postgres://db:5432/shop.orders:total'])(
  '%s finds that column first',
  (text) => expect(found(text)[0]).toBe('orders:total'),
);

test("a dataset's name brings none of its columns, and scattered letters count only when nothing else fits", () => {
  expect(found('shop.orders (postgres://db:5432)')).toEqual(['orders', 'orders_old']);
  expect([found('ordld'), found('old'), found('none')]).toEqual([['orders_old'], ['orders_old'], []]);
});

test('a short name keeps as much as tells it from its namesakes', () => {
  const tables = [table('dw.stg.orders'), table('dw.mart.ORDERS'), table('dw.mart.sales')];
  expect(tables.map(shortNamer(tables))).toEqual(['stg.orders', 'mart.ORDERS', 'sales']);
  const twins = [table('dw.orders', 'postgres://a'), table('dw.orders', 'postgres://b')];
  expect(twins.map(shortNamer(twins))).toEqual(['a/dw.orders', 'b/dw.orders']);
});

test('in the results, a column comes before its table, and old and new begin where they differ', () => {
  expect(nameShortener([table('dw.stg.orders')])('dw.stg.orders:id (identity)')).toBe('id in orders (identity)');
  const start = 'expression Var.amount.multiply(rate.';
  const entries = withoutSharedStarts([
    { parent: 0, kind: 'removed', label: `${start}eur)` },
    { parent: 0, kind: 'added', label: `${start}usd)` },
  ]);
  expect(entries.map(({ label, detail }) => [label, detail])).toEqual([
    ['expression …eur)', `${start}eur)`],
    ['expression …usd)', `${start}usd)`],
  ]);
});
