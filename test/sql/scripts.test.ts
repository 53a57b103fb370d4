import { test } from 'vitest';
import { check } from './check';

test('sees through a temporary table that is dropped', () => {
  check(
    'postgres',
    'create temp table w as select a from t where c; update w set a = u.b from u; insert into o (x) select a from w; drop table w',
    `reads t, u
     insert o
     x <- t.a
     x <- u.b
     filter: t.c`,
  );
});

test('reports one that is left behind', () => {
  check(
    'mssql',
    'select a into #w from t',
    `reads t
     create #w (temporary)
     a <- t.a`,
  );
});

test('reports one that was made elsewhere', () => {
  check(
    'mssql',
    'select a from #w',
    `reads #w (temporary)
     a <- #w.a`,
  );
});

test('sees through a table variable', () => {
  check(
    'mssql',
    'declare @w table (x int) insert @w select a from t select x from @w',
    `reads t
     x <- t.a`,
  );
});

test('follows a variable', () => {
  check(
    'mssql',
    'declare @m int set @m = (select max(a) from t where c = 1) update o set x = @m',
    `reads t
     update o
     x <- t.a (aggregated)
     filter: t.c`,
  );
});

test('needs no semicolons in Transact-SQL', () => {
  check(
    'mssql',
    'set nocount on truncate table o insert o (x) select a from t update o set y = 1',
    `reads t
     truncate o
     insert o
     x <- t.a
     update o
     y <- constant`,
  );
});

test('follows USE and GO', () => {
  check(
    'mssql',
    'use shop\nGO\nselect a from t',
    `reads shop..t
     a <- shop..t.a`,
  );
});

test('follows the search path', () => {
  check(
    'postgres',
    'set search_path to sales, public; select a from t',
    `reads sales.t
     a <- sales.t.a`,
  );
});

test('reads both branches of an IF', () => {
  check(
    'mssql',
    'if exists (select 1 from t) begin delete o end else begin truncate table p end',
    `reads t
     delete o
     truncate p`,
  );
});

test('reads a simple block', () => {
  check('oracle', 'begin delete from o; commit; exception when others then null; end;', 'delete o');
});

test('has nothing to say of upkeep', () => {
  check(
    'postgres',
    "begin; set work_mem = '1GB'; grant select on t to r; create index i on t (a); vacuum t; analyze t; commit",
    '',
  );
});

test("has nothing to say of a routine's definition", () => {
  check('mssql', 'create procedure p as begin delete from t; end', '');
});

test('names a call as a gap', () => {
  check(
    'mysql',
    'call refresh(1)',
    `* <- unknown procedure
     gap: procedure`,
  );
});

test('names a selected procedure as a gap', () => {
  check(
    'postgres',
    'select refresh_sales()',
    `_ <- unknown procedure
     gap: procedure`,
  );
});

test('reads a block with variables', () => {
  check(
    'oracle',
    'declare n number := 1; begin update t set a = n; end;',
    `update t
     a <- constant`,
  );
});

test('returns the query after a call', () => {
  check(
    'mssql',
    'exec prepare_rows; select a from t',
    `reads t
     a <- t.a
     gap: procedure`,
  );
});

test('does not know a variable that nothing sets', () => {
  check(
    'mysql',
    'select @rate r, @n := @n + 1 n, @@version v',
    'r <- unknown unknown-variable \n n <- constant \n v <- constant',
  );
});

test("does not take a user's function without a column for a constant", () => {
  check(
    'oracle',
    "select get_rate() a, get_rate('EUR') b, get_rate(ccy) c, to_char(sysdate, 'YYYY') d, sys_guid() e from t",
    `reads t
     a <- unknown procedure
     b <- unknown procedure
     c <- t.ccy (changed)
     d <- constant
     e <- constant
     gap: procedure`,
  );
});

test("follows Snowflake's variables", () => {
  check(
    'snowflake',
    'set d = (select max(a) from t); insert into o (x) select $d',
    'reads t \n insert o \n x <- t.a (aggregated)',
  );
});
