import { describe, expect, test } from 'vitest';
import { through } from '../support/lineage';
import { lineageOf, running, selecting, SHOP } from './support';

describe("a table's definition", () => {
  test('expands * and binds an INSERT by position', async () => {
    const definitions = `CREATE TABLE a (x int, y int);
      CREATE TABLE b (y int, x int);`;
    const builder = running('Postgresql', `INSERT INTO b SELECT * FROM a`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "b.y <- a.x
      b.x <- a.y"
    `);
  });

  test('may be stale, so a column that it lacks is traced and reported', async () => {
    const definitions = `CREATE TABLE a (x int);`;
    const builder = selecting('Postgresql', `SELECT x, added FROM a WHERE a.newer > 0`, 'x added');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.x <- a.x
      out.added <- a.added
      out rows: filter a.newer
      problem: undefined-column
      problem: undefined-column"
    `);
  });

  test('lacks a column that the output component writes', async () => {
    const definitions = `CREATE TABLE a (x int);`;
    const builder = through('tMysqlOutput', { ...SHOP, TABLE: '"a"' }, 'x added');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.x <- in.x
      out.added <- in.added
      a.x <- in.x
      a.added <- in.added
      problem: undefined-column"
    `);
  });

  test('cannot place a column that none of the tables has', async () => {
    const definitions = `CREATE TABLE a (x int);
      CREATE TABLE b (y int);`;
    const builder = selecting('Postgresql', `SELECT added FROM a, b`, 'added');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.added <- [unknown: ambiguous-column]
      gap: ambiguous-column"
    `);
  });

  test('does not list the columns that every table has', async () => {
    const definitions = `CREATE TABLE a (x int);`;
    const builder = selecting('SQLite', `SELECT x FROM a WHERE rowid > 9`, 'x');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.x <- a.x
      out rows: filter a.rowid"
    `);
  });

  test('does not apply to another dialect', async () => {
    const definitions = `CREATE TABLE \`b\` (y int) ENGINE=InnoDB;`;
    const builder = running('Postgresql', `INSERT INTO b SELECT x FROM a`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "b.x <- a.x [assumed: insert-without-columns]
      gap: insert-without-columns
      problem: missing-definition"
    `);
  });

  test('applies only to the server that it is bound to', async () => {
    const definitions = {
      'other/b.sql': `CREATE TABLE b (wrong int);`,
      'own/b.sql': `CREATE TABLE b (y int);`,
      'talend-lineage.yaml': `definitions: [{ files: other, server: 'postgres://other:5432' }]`,
    };
    const builder = running('Postgresql', `INSERT INTO b SELECT x FROM a`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`"b.y <- a.x"`);
  });

  test('is not used where another differs', async () => {
    const definitions = { 'one.sql': `CREATE TABLE b (y int);`, 'two.sql': `CREATE TABLE b (z int);` };
    const builder = running('Postgresql', `INSERT INTO b SELECT x FROM a`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "b.x <- a.x [assumed: insert-without-columns]
      gap: insert-without-columns
      gap: conflicting-definitions
      problem: conflicting-definitions"
    `);
  });
});

describe('a view', () => {
  test('with a star and a column list is a job of its own', async () => {
    const definitions = `CREATE TABLE a (x int, y int);
      CREATE VIEW every AS SELECT * FROM a;
      CREATE VIEW top (n) AS SELECT y FROM every WHERE x > 0;`;
    const builder = selecting('Mysql', `SELECT n FROM top`, 'n');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.n <- top.n
      top.n <- every.y
      top rows: filter every.x
      every.x <- a.x
      every.y <- a.y"
    `);
  });

  test('passes a write on to its table', async () => {
    const definitions = `CREATE VIEW named AS SELECT name AS label FROM people WHERE active;`;
    const builder = running('Postgresql', `UPDATE named SET label = s.text FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "people.name <- s.text
      people rows: filter people.active
      named.label <- people.name
      named rows: filter people.active"
    `);
  });

  test('that selects from itself ends', async () => {
    const definitions = `CREATE VIEW v AS SELECT * FROM w;
      CREATE VIEW w AS SELECT * FROM v;`;
    const builder = selecting('Postgresql', `SELECT * FROM v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.* <- w.* [assumed: dynamic-schema]
      w.a <- v.a
      gap: dynamic-schema"
    `);
  });

  test('that cannot be read is a gap', async () => {
    const definitions = `CREATE VIEW v AS SELECT a FROM t GROUP GROUP;`;
    const builder = selecting('Postgresql', `SELECT a FROM v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.* <- [unknown: unparsed-sql]
      gap: unparsed-sql"
    `);
  });

  test('has a division on a line of its own', async () => {
    const definitions = `CREATE VIEW v AS SELECT part
      /
      whole AS share FROM t;`;
    const builder = selecting('Postgresql', `SELECT share FROM v`, 'share');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.share <- v.share
      v.share <- f(t.part) f(t.whole)"
    `);
  });
});

describe('a script', () => {
  test('of migrations is replayed in version order', async () => {
    const definitions = {
      'db/V1__start.sql': `CREATE TABLE book (a int, old int);`,
      'db/V10__last.sql': `ALTER TABLE ledger ADD c int FIRST, CHANGE b total int;`,
      'db/V2__more.sql': `ALTER TABLE book ADD COLUMN b int, DROP COLUMN old; RENAME TABLE book TO ledger;`,
      'db/U2__more.sql': `DROP TABLE ledger;`,
    };
    const builder = running('Mysql', `INSERT INTO ledger SELECT p, q, r FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "ledger.c <- s.p
      ledger.a <- s.q
      ledger.total <- s.r"
    `);
  });

  test('from Management Studio', async () => {
    const definitions = `USE [shop]
      GO
      /****** Object:  Table [Sales].[Order Line]    Script Date: 1/2/2024 ******/
      SET ANSI_NULLS ON
      GO
      CREATE TABLE [Sales].[Order Line]([Id] [int] IDENTITY(1,1) NOT NULL, [Qty] [decimal](9, 2) NULL,
        CONSTRAINT [PK] PRIMARY KEY CLUSTERED ([Id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]) ON [PRIMARY]
      GO
      INSERT [Sales].[Order Line] ([Id], [Qty]) VALUES (1, N'it''s
      CREATE VIEW v AS SELECT wrong AS q FROM data')
      GO
      IF NOT EXISTS (SELECT * FROM sys.views WHERE object_id = OBJECT_ID(N'[dbo].[v]'))
      EXEC dbo.sp_executesql @statement = N'CREATE VIEW [dbo].[v] AS SELECT Qty AS q FROM Cart'
      GO`;
    const builder = running('MSSql', `INSERT INTO Sales.[Order Line] SELECT q FROM v`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "Order Line.Qty <- v.q
      v.q <- Cart.Qty"
    `);
  });

  test('from DBMS_METADATA', async () => {
    const definitions = `  CREATE TABLE "ETL"."MART" ("TOTAL" NUMBER(9,2) DEFAULT 0 NOT NULL ENABLE,
         SUPPLEMENTAL LOG DATA (ALL) COLUMNS) SEGMENT CREATION IMMEDIATE
        PCTFREE 10 PCTUSED 40 STORAGE(INITIAL 65536) TABLESPACE "USERS" LOB ("X") STORE AS SECUREFILE (CHUNK 8192)
      
        CREATE MATERIALIZED VIEW "ETL"."M" ("N") ORGANIZATION HEAP BUILD IMMEDIATE USING INDEX
        REFRESH FORCE ON DEMAND START WITH sysdate+0 NEXT SYSDATE + 1 WITH PRIMARY KEY DISABLE QUERY REWRITE
        AS SELECT net FROM sales
      
        CREATE OR REPLACE FORCE EDITIONABLE VIEW "ETL"."V" ("N") DEFAULT COLLATION "USING_NLS_COMP" AS
        SELECT n FROM m WITH READ ONLY`;
    const builder = running('Oracle', `INSERT INTO mart SELECT n FROM v`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "MART.TOTAL <- V.N
      V.N <- M.N
      M.N <- SALES.NET"
    `);
  });

  test('from GET_DDL', async () => {
    const definitions = `create or replace database SHOP;
      create or replace schema CORE COMMENT='The core';
      create or replace TRANSIENT TABLE MART cluster by (TOTAL)(TOTAL NUMBER(38,0) COMMENT 'Net', primary key (TOTAL));
      create or replace secure view V(N COMMENT 'n') COMMENT='A view' as select net from sales;
      CREATE OR REPLACE PROCEDURE "P"() RETURNS VARCHAR(16777216) LANGUAGE SQL EXECUTE AS OWNER
      AS 'BEGIN INSERT INTO log (note) SELECT ''at '' || shop FROM sales; END';`;
    const builder = running('Snowflake', `INSERT INTO core.mart SELECT n FROM core.v; CALL core.p()`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "LOG.NOTE <- f(SALES.SHOP)
      MART.TOTAL <- V.N
      V.N <- SALES.NET"
    `);
  });

  test('from psql, with data and client commands', async () => {
    const definitions = `\\set ON_ERROR_STOP on
      \\connect shop
      COPY public.notes (text) FROM stdin;
      it's; CREATE VIEW v AS SELECT wrong AS a FROM data;
      \\.
      CREATE VIEW public.v WITH (security_barrier='true') AS SELECT t.a FROM ONLY public.t;
      ALTER TABLE public.v OWNER TO etl;`;
    const builder = selecting('Postgresql', `SELECT a FROM v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.a <- t.a"
    `);
  });

  test('with a damaged statement loses only that one', async () => {
    const definitions = `CREATE TABLE (a int);
      CREATE VIEW v AS SELECT b AS a FROM t;`;
    const builder = selecting('Postgresql', `SELECT a FROM v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.a <- t.b
      problem: unread-definition"
    `);
  });

  test("with Liquibase's comments and a dbt model", async () => {
    const definitions = {
      'changelog.sql': `--liquibase formatted sql
        --changeset etl:1
        CREATE VIEW v AS SELECT b AS a FROM t
        --rollback DROP VIEW v`,
      'models/w.sql': `{{ config(materialized='view') }} select * from {{ ref('v') }}`,
    };
    const builder = selecting('Postgresql', `SELECT a FROM v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.a <- t.b"
    `);
  });

  test('with a placeholder for its schema', async () => {
    const definitions = {
      'V1__start.sql': `CREATE TABLE \${schema}.mart (total int);
        CREATE VIEW "\${schema}".v AS SELECT net AS n FROM "\${schema}".sales;`,
    };
    const builder = running('Postgresql', `INSERT INTO core.mart SELECT n FROM core.v`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "mart.total <- v.n
      v.n <- sales.net"
    `);
  });

  test('with a comment inside a comment', async () => {
    const definitions = `/* Retired: /* slow */
      CREATE VIEW v AS SELECT wrong AS a FROM t */
      GO
      CREATE VIEW v AS SELECT /* was /* old */ wrong, */ b AS a FROM t
      GO
      /* /* */ CREATE VIEW v AS SELECT wrong AS a FROM t */`;
    const builder = selecting('MSSql', `SELECT a FROM v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.a <- t.b"
    `);
  });

  test('sets the search path of its views', async () => {
    const definitions = `SET search_path = mart, pg_catalog;
      CREATE VIEW v AS SELECT a FROM t JOIN core.u USING (id);
      CREATE TABLE t (id int);
      SET search_path = core, pg_catalog;
      CREATE TABLE u (id int, a int);`;
    const builder = selecting('Postgresql', `SELECT a FROM mart.v`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.a <- u.a
      v rows: join u.id
      v rows: join t.id"
    `);
  });

  test('is a history in which the later statement wins', async () => {
    const definitions = `CREATE VIEW v AS SELECT old AS a FROM t;
      CREATE OR REPLACE VIEW v AS SELECT new1 AS a FROM t;
      CREATE VIEW w AS SELECT 1 FROM gone;
      DROP VIEW IF EXISTS w;`;
    const builder = selecting('Mysql', `SELECT v.a FROM v, w`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- v.a
      v.a <- t.new1"
    `);
  });
});

describe('a list of tables', () => {
  test('from dbt', async () => {
    const definitions = {
      'dbt/target/catalog.json': `{ "metadata": { "dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json" }, "sources": {},
          "nodes": { "model.shop.mart": { "metadata": { "database": "shop", "schema": "public", "name": "mart" },
            "columns": { "b": { "name": "b", "index": 2, "type": "text" }, "a": { "name": "a", "index": 1, "type": "text" } } } } }`,
    };
    const builder = running('Postgresql', `INSERT INTO mart SELECT p, q FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "mart.a <- s.p
      mart.b <- s.q"
    `);
  });

  test("from a connection in Studio's metadata gives an order that is only assumed", async () => {
    const definitions = {
      'metadata/connections/Shop_0.1.item': `<xmi:XMI><TalendMetadata:DatabaseConnection ProductId="MYSQL"/>
          <relational:Catalog name="shop"><ownedElement xsi:type="TalendRelational:TdTable" name="mart">
            <feature xsi:type="TalendRelational:TdColumn" name="total" sourceType="INT"/>
        </ownedElement></relational:Catalog></xmi:XMI>`,
    };
    const builder = running('Mysql', `INSERT INTO mart SELECT p FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "mart.total <- s.p [assumed: insert-without-columns]
      gap: insert-without-columns
      problem: missing-definition"
    `);
  });

  test("from Oracle's catalog query, as SQL Developer quotes it", async () => {
    const definitions = {
      'export.csv': `"TALEND_LINEAGE","KIND","DB","SCH","OBJ","ITEM","POS","TOTAL","TXT"
        "talend-lineage oracle oracle://db:1521","column","-","ETL","MART","TOTAL",1,6,"NUMBER~"
        "talend-lineage oracle oracle://db:1521","code","-","ETL","API","PACKAGE BODY API",2,6,"PROCEDURE fill IS BEGIN INSERT INTO mart SELECT n FROM s%3B END%3B END%3B~"
        "talend-lineage oracle oracle://db:1521","code","-","ETL","API","PACKAGE BODY API",1,6,"CREATE PACKAGE BODY api AS%0A~"
        "talend-lineage oracle oracle://db:1521","code","-","PUBLIC","S","synonym",0,6,"CREATE SYNONYM s FOR %22ERP%22.%22V%22~"
        "talend-lineage oracle oracle://db:1521","code","-","ERP","V","view",1,6,"CREATE VIEW v (%22N%22~"
        "talend-lineage oracle oracle://db:1521","code","-","ERP","V","view",10000,6,") AS SELECT net FROM sales~"`,
    };
    const builder = running('Oracle', `BEGIN api.fill; END;`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "MART.TOTAL <- V.N
      V.N <- SALES.NET"
    `);
  });

  test('from the catalog query, which the client has cut short, is reported', async () => {
    const definitions = {
      'result.csv': `talend-lineage postgres postgres://db:5432,column,shop,public,mart,total,1,1,inte`,
    };
    const builder = running('Postgresql', `INSERT INTO mart SELECT p FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "mart.p <- s.p [assumed: insert-without-columns]
      gap: insert-without-columns
      problem: missing-definition
      problem: unread-definition"
    `);
  });

  test('from the catalog query, of which the client has saved only the first rows, is reported', async () => {
    const definitions = {
      'result.csv': `talend-lineage postgres postgres://db:5432,column,shop,public,mart,total,1,2,integer~`,
    };
    const builder = running('Postgresql', `INSERT INTO mart SELECT p FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "mart.p <- s.p [assumed: insert-without-columns]
      gap: insert-without-columns
      problem: missing-definition
      problem: unread-definition"
    `);
  });
});
