import { describe, expect, test } from 'vitest';
import { through } from '../support/lineage';
import { lineageOf, running, selecting, SHOP } from './support';

describe('Transact-SQL', () => {
  test('a procedure with TRY, a table variable, MERGE and OUTPUT', async () => {
    const definitions = `CREATE OR ALTER PROCEDURE [etl].[LoadCustomers] @Since datetime2(0) = NULL, @Rows AS int = 0 OUTPUT
      WITH EXECUTE AS OWNER AS
      BEGIN
        SET NOCOUNT ON; SET XACT_ABORT ON
        DECLARE @Changes TABLE (Action nvarchar(10), Id int), @n int
        BEGIN TRY
          BEGIN TRAN
          ;WITH Latest AS (SELECT Id, Name FROM stage.Customer WITH (NOLOCK) WHERE Changed > @Since)
          MERGE dbo.Customer WITH (HOLDLOCK) AS t USING Latest s ON t.Id = s.Id
          WHEN MATCHED THEN UPDATE SET Name = s.Name
          WHEN NOT MATCHED BY TARGET THEN INSERT (Id, Name) VALUES (s.Id, s.Name)
          OUTPUT $action, inserted.Id INTO @Changes;
          INSERT dbo.Audit (Id, Action) SELECT Id, Action FROM @Changes
          COMMIT TRAN
        END TRY
        BEGIN CATCH
          IF @@TRANCOUNT > 0 ROLLBACK TRAN
          INSERT INTO dbo.Errors (Message) VALUES (ERROR_MESSAGE());
          THROW;
        END CATCH
      END
      GO`;
    const builder = running('MSSql', `EXEC etl.LoadCustomers @Since = '2024-01-01'`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "Audit.Id <- Customer.Id
      Audit.Action <- constant
      Audit rows: join Customer.Id
      Audit rows: filter Customer.Changed
      Audit rows: join Customer.Id
      Customer.Name <- Customer.Name
      Customer.Id <- Customer.Id
      Customer rows: join Customer.Id
      Customer rows: filter Customer.Changed
      Customer rows: join Customer.Id
      Errors.Message <- constant"
    `);
  });

  test('a cursor loop with a nested call and an OUTPUT parameter', async () => {
    const definitions = `CREATE PROC dbo.Rate @Currency char(3), @Rate money OUTPUT AS SELECT @Rate = Rate FROM Rates WHERE Code = @Currency
      GO
      CREATE PROC dbo.Price AS
      DECLARE @Net money, @Code char(3), @R money
      DECLARE c CURSOR LOCAL FAST_FORWARD FOR SELECT Net, Currency FROM Orders
      OPEN c
      FETCH NEXT FROM c INTO @Net, @Code
      WHILE @@FETCH_STATUS = 0
      BEGIN
        EXEC dbo.Rate @Code, @R OUTPUT
        INSERT Priced (Euros) VALUES (@Net * @R)
        FETCH NEXT FROM c INTO @Net, @Code
      END
      CLOSE c DEALLOCATE c
      GO`;
    const builder = running('MSSql', `EXEC dbo.Price`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "Priced.Euros <- f(Orders.Net) f(Rates.Rate)
      Priced rows: filter Orders.Currency
      Priced rows: filter Rates.Code"
    `);
  });

  test('INSERT EXEC, dynamic SQL and a result set', async () => {
    const definitions = `CREATE PROC Fetcher @Table sysname AS
      DECLARE @sql nvarchar(max) = N'SELECT Code, SUM(Net) FROM dbo.' + QUOTENAME(@Table) + N' WHERE Day > @d GROUP BY Code'
      EXEC sp_executesql @sql, N'@d date', @d = '20240101'
      GO
      CREATE PROC Report @Table sysname AS
      IF OBJECT_ID('tempdb..#r') IS NOT NULL DROP TABLE #r
      CREATE TABLE #r (Line int IDENTITY, Code int, Total money)
      INSERT #r EXEC Fetcher @Table
      SELECT Code, Total FROM #r
      GO`;
    const builder = selecting('MSSql', `EXEC Report 'Sales'`, 'Code Total');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.Code <- Sales.Code
      out.Total <- agg(Sales.Net)
      out rows: group Sales.Code
      out rows: filter Sales.Day"
    `);
  });

  test('functions of all three kinds', async () => {
    const definitions = `CREATE FUNCTION dbo.Gross (@Net money) RETURNS money WITH SCHEMABINDING AS BEGIN RETURN @Net * (SELECT MAX(Rate) FROM dbo.Tax) END
      GO
      CREATE FUNCTION dbo.Buyer (@Id int) RETURNS TABLE AS RETURN (SELECT Name FROM Buyers WHERE Id = @Id)
      GO
      CREATE FUNCTION dbo.Stock () RETURNS @t TABLE (Qty int) AS BEGIN INSERT @t SELECT OnHand FROM Depot RETURN END
      GO`;
    const builder = selecting(
      'MSSql',
      `SELECT dbo.Gross(o.Net), i.Name, m.Qty FROM Orders o CROSS APPLY dbo.Buyer(o.BuyerId) i, dbo.Stock() m`,
      'a b c',
    );
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- f(Orders.Net) agg(Tax.Rate)
      out.b <- Buyers.Name
      out.c <- Depot.OnHand
      out rows: filter Buyers.Id
      out rows: filter Orders.BuyerId"
    `);
  });

  test('a trigger, behind a synonym', async () => {
    const definitions = `CREATE SYNONYM dbo.Sale FOR fin.Ledger
      GO
      CREATE TRIGGER fin.Copy ON fin.Ledger AFTER INSERT, UPDATE AS IF UPDATE(Net) INSERT fin.History (Net) SELECT Net FROM inserted
      GO`;
    const builder = running('MSSql', `INSERT Sale (Net) SELECT Amount FROM Till`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "History.Net <- Till.Amount
      Ledger.Net <- Till.Amount"
    `);
  });

  test('an unreadable statement costs only what it may have written', async () => {
    const definitions = `CREATE PROC p AS
      DECLARE @a int = 1, @b int
      CREATE TABLE #t (x int)
      INSERT #t VALUES (1)
      INSERT #t (x) SELECT v FROM s GROUP GROUP
      SELECT @a = v FROM s GROUP GROUP
      SELECT @b = v FROM s
      INSERT Result (x, a, b) SELECT x, @a, @b FROM #t
      GO`;
    const builder = running('MSSql', `EXEC p`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "Result.x <- [unknown: unparsed-sql]
      Result.a <- [unknown: unparsed-sql]
      Result.b <- s.v
      gap: unparsed-sql"
    `);
  });

  test('UPDATE assigns variables, and a return code comes back', async () => {
    const definitions = `CREATE PROC p AS
      DECLARE @next int
      UPDATE Counter SET @next = Value = Value + 1
      INSERT Ticket (Id) VALUES (@next)
      RETURN @next
      GO`;
    const builder = running('MSSql', `DECLARE @c int; EXEC @c = p; INSERT Log (Code) VALUES (@c)`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "Counter.Value <- f(Counter.Value)
      Log.Code <- f(Counter.Value)
      Ticket.Id <- f(Counter.Value)"
    `);
  });

  test("rows are made of a variable's XML", async () => {
    const builder = running(
      'MSSql',
      `DECLARE @list xml = (SELECT Body FROM Inbox); INSERT Item (Code) SELECT i.c.value('.', 'int') FROM @list.nodes('/i') i(c)`,
    );
    expect(await lineageOf(builder)).toMatchInlineSnapshot(`"Item.Code <- f(Inbox.Body)"`);
  });

  test('a trigger takes the place of a write to a view', async () => {
    const definitions = `CREATE VIEW v AS SELECT t.a FROM t JOIN u ON t.id = u.id
      GO
      CREATE TRIGGER g ON v INSTEAD OF INSERT AS INSERT u (b) SELECT a FROM inserted
      GO`;
    const builder = running('MSSql', `INSERT v (a) SELECT x FROM s`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`"u.b <- s.x"`);
  });

  test('a table is passed to a procedure in another database', async () => {
    const definitions = `USE Other
      GO
      CREATE TYPE dbo.Rows AS TABLE (Id int)
      GO
      CREATE PROCEDURE dbo.Take @rows dbo.Rows READONLY AS
      SELECT Id INTO #x FROM @rows
      DELETE FROM Q OUTPUT deleted.Body INTO Arch (Body) WHERE Id IN (SELECT Id FROM #x)
      SELECT Id INTO dbo.Kept FROM #x
      GO`;
    const builder = running('MSSql', `DECLARE @r dbo.Rows; INSERT @r (Id) SELECT Id FROM Src; EXEC Other.dbo.Take @r`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "Arch.Body <- Q.Body
      Arch rows: filter Q.Id
      Arch rows: filter Src.Id
      Kept.Id <- Src.Id
      Q rows: filter Q.Id
      Q rows: filter Src.Id"
    `);
  });
});

describe('PL/SQL', () => {
  test('nested lists and conditional compilation', async () => {
    const builder = running(
      'Oracle',
      `DECLARE book t_book; v NUMBER; BEGIN
         SELECT net INTO v FROM sales;
         $IF dbms_db_version.ver_le_10 $THEN book.sheets(1).cells(2)(3) := v; $ELSE NULL; $END
         INSERT INTO mart (net) VALUES (book.sheets(1).cells(2)(3));
       END;`,
    );
    expect(await lineageOf(builder)).toMatchInlineSnapshot(`"MART.NET <- f(SALES.NET)"`);
  });

  test('a package with BULK COLLECT, FORALL and a record', async () => {
    const definitions = {
      'sales_api.pks': `CREATE OR REPLACE PACKAGE sales_api AUTHID DEFINER AS
          c_vat CONSTANT NUMBER := 1.2;
          PROCEDURE copy_all(p_region IN VARCHAR2, p_limit PLS_INTEGER DEFAULT 100);
        END sales_api;
        /`,
      'sales_api.pkb': `CREATE OR REPLACE PACKAGE BODY sales_api AS
          FUNCTION gross(p_net NUMBER) RETURN NUMBER DETERMINISTIC IS BEGIN RETURN p_net * c_vat; END;
          PROCEDURE copy_all(p_region IN VARCHAR2, p_limit PLS_INTEGER DEFAULT 100) IS
            CURSOR c (r VARCHAR2) IS SELECT id, net FROM sales WHERE region = r;
            TYPE t_rows IS TABLE OF c%ROWTYPE INDEX BY PLS_INTEGER;
            l_rows t_rows;
            e_none EXCEPTION;
            PRAGMA AUTONOMOUS_TRANSACTION;
          BEGIN
            EXECUTE IMMEDIATE 'TRUNCATE TABLE mart';
            OPEN c(p_region);
            LOOP
              FETCH c BULK COLLECT INTO l_rows LIMIT p_limit;
              EXIT WHEN l_rows.COUNT = 0;
              FORALL i IN 1 .. l_rows.COUNT SAVE EXCEPTIONS
                INSERT INTO mart (id, gross) VALUES (l_rows(i).id, gross(l_rows(i).net));
            END LOOP;
            CLOSE c;
          EXCEPTION
            WHEN e_none OR NO_DATA_FOUND THEN NULL;
            WHEN OTHERS THEN DBMS_OUTPUT.PUT_LINE(SQLERRM); RAISE;
          END copy_all;
        END sales_api;
        /`,
    };
    const builder = running('Oracle', `BEGIN sales_api.copy_all(p_region => 'EU'); END;`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "MART.ID <- SALES.ID
      MART.GROSS <- f(SALES.NET)
      MART rows: filter SALES.REGION"
    `);
  });

  test('RETURNING, a row type and bound dynamic SQL', async () => {
    const definitions = `CREATE TABLE queue (id NUMBER, body VARCHAR2(9));
      CREATE TABLE done (queue_id NUMBER, text VARCHAR2(9));
      CREATE OR REPLACE PROCEDURE move_one AS
        r queue%ROWTYPE;
        v_id done.queue_id%TYPE;
      BEGIN
        SELECT * INTO r FROM queue WHERE ROWNUM = 1 FOR UPDATE;
        INSERT INTO done VALUES r RETURNING queue_id INTO v_id;
        EXECUTE IMMEDIATE q'[INSERT INTO log (id) VALUES (:1)]' USING v_id;
      END;
      /`;
    const builder = running('Oracle', `CALL move_one()`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "DONE.QUEUE_ID <- QUEUE.ID
      DONE.TEXT <- QUEUE.BODY
      LOG.ID <- QUEUE.ID"
    `);
  });

  test('a row trigger that fills a column', async () => {
    const definitions = `CREATE OR REPLACE TRIGGER total BEFORE INSERT OR UPDATE OF qty ON lines FOR EACH ROW
      BEGIN
        IF INSERTING THEN :new.total := :new.qty * :new.price; ELSE :new.total := :old.total; END IF;
        SELECT line_ids.NEXTVAL INTO :new.id FROM dual;
      END;
      /`;
    const builder = running('Oracle', `INSERT INTO lines (qty, price) SELECT q, p FROM cart`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "LINES.QTY <- CART.Q
      LINES.PRICE <- CART.P
      LINES.TOTAL <- f(CART.P) f(CART.Q)
      LINES.ID <- constant"
    `);
  });

  test('tDBSP takes OUT parameters and a cursor back', async () => {
    const definitions = `CREATE PROCEDURE find_buyer (p_id NUMBER, p_name OUT VARCHAR2, p_orders OUT SYS_REFCURSOR) IS
      BEGIN
        SELECT upper(name) INTO p_name FROM buyers WHERE id = p_id;
        OPEN p_orders FOR SELECT total FROM orders;
      END;
      /`;
    const builder = through(
      'tOracleSP',
      {
        ...SHOP,
        SP_NAME: '"find_buyer"',
        SP_ARGS: [
          { COLUMN: 'id', TYPE: 'IN' },
          { COLUMN: 'name', TYPE: 'OUT' },
          { COLUMN: 'orders', TYPE: 'RECORDSET' },
        ],
      },
      'id',
      'id name orders:Object',
    );
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.id <- in.id
      out.name <- f(BUYERS.NAME)
      out.orders <- ORDERS.TOTAL
      out rows: filter in.id
      out rows: filter BUYERS.ID"
    `);
  });

  test('a compound trigger', async () => {
    const definitions = `CREATE TRIGGER t FOR INSERT ON lines COMPOUND TRIGGER
        total NUMBER := 0;
        BEFORE EACH ROW IS BEGIN total := total + :new.qty; END BEFORE EACH ROW;
        AFTER STATEMENT IS BEGIN UPDATE stock SET sold = total; END AFTER STATEMENT;
      END t;
      /`;
    const builder = running('Oracle', `INSERT INTO lines (qty) SELECT q FROM cart`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "LINES.QTY <- CART.Q
      STOCK.SOLD <- f(CART.Q)"
    `);
  });
});

describe('PL/pgSQL', () => {
  test('a set-returning function with format() and a record loop', async () => {
    const definitions = `CREATE FUNCTION totals(source text) RETURNS TABLE (code text, total numeric) AS $fn$
      DECLARE r record;
      BEGIN
        FOR r IN EXECUTE format('SELECT shop, sum(net) AS net FROM %I GROUP BY 1', source) LOOP
          code := r.shop; total := r.net;
          RETURN NEXT;
        END LOOP;
        RETURN QUERY SELECT 'none', refund FROM refunds;
      END $fn$ LANGUAGE plpgsql STABLE;`;
    const builder = selecting('Postgresql', `SELECT * FROM totals('sales')`, 'code total');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.code <- sales.shop
      out.total <- refunds.refund agg(sales.net)
      out rows: group sales.shop"
    `);
  });

  test('an anonymous block with a writing CTE and a handler', async () => {
    const builder = running(
      'Postgresql',
      `DO $$ DECLARE n int; top numeric; BEGIN
         WITH gone AS (DELETE FROM queue WHERE done RETURNING id) INSERT INTO archive (id) SELECT id FROM gone;
         GET DIAGNOSTICS n = ROW_COUNT;
         SELECT max(net) INTO STRICT top FROM sales;
         INSERT INTO log (count, top) VALUES (n, top);
       EXCEPTION WHEN others THEN RAISE NOTICE 'failed: %', SQLERRM; END $$`,
    );
    expect(await lineageOf(builder)).toMatchInlineSnapshot(`
      "archive.id <- queue.id
      archive rows: filter queue.done
      log.count <- constant
      log.top <- agg(sales.net)
      queue rows: filter queue.done"
    `);
  });

  test('functions that call each other', async () => {
    const definitions = `CREATE FUNCTION up(who int) RETURNS text LANGUAGE plpgsql AS $$
      BEGIN IF who IS NULL THEN RETURN ''; END IF; RETURN boss(who); END $$;
      CREATE FUNCTION boss(int) RETURNS text LANGUAGE sql AS 'SELECT name || up(manager) FROM people WHERE id = $1';`;
    const builder = selecting('Postgresql', `SELECT up(id) FROM staff`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- f(people.manager) if(people.manager) f(people.name) if(staff.id)
      out rows: filter people.id
      out rows: filter people.manager
      out rows: filter staff.id"
    `);
  });

  test('dynamic SQL whose text comes from data is a gap, also in a temporary table', async () => {
    const definitions = `CREATE PROCEDURE p() LANGUAGE plpgsql AS $$
      DECLARE s text;
      BEGIN
        CREATE TEMP TABLE t AS SELECT 1 AS x;
        SELECT statement INTO s FROM rules;
        EXECUTE s;
        INSERT INTO result (x) SELECT x FROM t;
      END $$;`;
    const builder = running('Postgresql', `CALL p()`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "result.x <- [unknown: sql-hole]
      gap: sql-hole"
    `);
  });

  test('a function in another language is a gap', async () => {
    const definitions = `CREATE FUNCTION score(n numeric) RETURNS numeric LANGUAGE plpython3u AS $$ return plpy.execute("select 1") $$;`;
    const builder = selecting('Postgresql', `SELECT score(net) FROM sales`, 'a');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- f(sales.net) [unknown: unsupported-sql]
      gap: unsupported-sql"
    `);
  });

  test('an output component fires a trigger', async () => {
    const definitions = `CREATE FUNCTION keep() RETURNS trigger AS $$
      BEGIN
        IF TG_OP = 'DELETE' THEN INSERT INTO gone (net) VALUES (OLD.net); RETURN OLD; END IF;
        NEW.gross := NEW.net * 1.2;
        INSERT INTO history (gross) VALUES (NEW.gross);
        RETURN NEW;
      END $$ LANGUAGE plpgsql;
      CREATE TRIGGER keep BEFORE INSERT OR DELETE ON sales FOR EACH ROW EXECUTE PROCEDURE keep();`;
    const builder = through('tPostgresqlOutput', { ...SHOP, TABLE: '"sales"' }, 'net');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.net <- in.net
      history.gross <- f(in.net)
      sales.net <- in.net
      sales.gross <- f(in.net)"
    `);
  });

  test('a trigger whose function is not at hand may set any column', async () => {
    const definitions = `CREATE TRIGGER a BEFORE INSERT ON notes FOR EACH ROW EXECUTE FUNCTION tidy();
      CREATE TRIGGER b BEFORE INSERT ON posts FOR EACH ROW EXECUTE FUNCTION tsvector_update_trigger('words', 'english', 'title');
      ALTER TABLE posts OWNER TO etl;`;
    const builder = running(
      'Postgresql',
      `INSERT INTO notes (title) SELECT t FROM s; INSERT INTO posts (title) SELECT t FROM s`,
    );
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "notes.title <- s.t [unknown: procedure]
      posts.title <- s.t
      posts.words <- f(s.t)
      gap: procedure
      problem: missing-definition"
    `);
  });

  test("tDBSP takes a function's result", async () => {
    const definitions = `CREATE FUNCTION rate(c text) RETURNS numeric AS $$ SELECT value FROM rates WHERE code = c $$ LANGUAGE sql;`;
    const builder = through(
      'tPostgresqlSP',
      { ...SHOP, SP_NAME: '"rate"', IS_FUNCTION: true, RETURN: 'r', SP_ARGS: [{ COLUMN: 'c', TYPE: 'IN' }] },
      'c',
      'c r',
    );
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.c <- in.c
      out.r <- rates.value
      out rows: filter in.c
      out rows: filter rates.code"
    `);
  });

  test("a function's OUT parameters are its columns", async () => {
    const definitions = `CREATE FUNCTION bounds(k int, OUT lo int, OUT hi int) AS $$ BEGIN SELECT min(x), max(y) INTO lo, hi FROM s WHERE id = k; END $$ LANGUAGE plpgsql;`;
    const builder = selecting('Postgresql', `SELECT lo, (bounds(1)).hi FROM bounds(2)`, 'a b');
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "out.a <- agg(s.x)
      out.b <- agg(s.y)
      out rows: filter s.id"
    `);
  });
});

describe('MySQL', () => {
  test('a label, REPEAT, CASE and a session variable', async () => {
    const definitions = `DELIMITER $$
      CREATE DEFINER=\`etl\`@\`%\` PROCEDURE \`grade\`(OUT result varchar(9)) READS SQL DATA COMMENT 'Grades'
      main: BEGIN
        DECLARE n, top INT DEFAULT 0;
        DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
        REPEAT SET n = n + 1; SELECT points, label INTO top, result FROM scores LIMIT 1; UNTIL n > 3 END REPEAT;
        CASE WHEN top > 9 THEN SET result = 'best'; ELSE LEAVE main; END CASE;
      END$$
      DELIMITER ;`;
    const builder = running('Mysql', `CALL grade(@g); INSERT INTO report (grade) VALUES (@g)`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(
      `"report.grade <- scores.label if(scores.points)"`,
    );
  });
});

describe('Snowflake Scripting', () => {
  test('a procedure with LET, a cursor and a result set', async () => {
    const definitions = `CREATE OR REPLACE PROCEDURE load_sales(region VARCHAR) RETURNS TABLE (n NUMBER) LANGUAGE SQL EXECUTE AS CALLER AS
      $$
      DECLARE
        c CURSOR FOR SELECT id, net FROM sales;
        res RESULTSET;
      BEGIN
        LET rate FLOAT := (SELECT max(rate) FROM rates WHERE area = :region);
        FOR r IN c DO
          LET gross := r.net * rate;
          IF (gross > 0) THEN INSERT INTO mart (gross) VALUES (:gross); END IF;
        END FOR;
        LET name := 'STOCK';
        INSERT INTO copy (qty) SELECT qty FROM IDENTIFIER(:name);
        res := (SELECT qty FROM stock);
        RETURN TABLE(res);
      END;
      $$;`;
    const builder = running(
      'Snowflake',
      `CALL load_sales('EU'); INSERT INTO report (n) SELECT "N" FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))`,
    );
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "COPY.QTY <- STOCK.QTY
      MART.GROSS <- agg(RATES.RATE) f(SALES.NET)
      MART rows: filter RATES.AREA
      MART rows: filter RATES.RATE
      MART rows: filter SALES.NET
      REPORT.N <- STOCK.QTY"
    `);
  });

  test("a function's body is an expression, and JavaScript is a gap", async () => {
    const definitions = `CREATE OR REPLACE FUNCTION gross(net NUMBER) RETURNS NUMBER AS $$ net * (SELECT max(rate) FROM tax) $$;
      CREATE OR REPLACE FUNCTION score(net FLOAT) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return NET;';`;
    const builder = running('Snowflake', `INSERT INTO mart (gross, score) SELECT gross(net), score(net) FROM sales`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "MART.GROSS <- f(SALES.NET) agg(TAX.RATE)
      MART.SCORE <- f(SALES.NET) [unknown: unsupported-sql]
      gap: unsupported-sql"
    `);
  });

  test('a body without quotes builds its statement', async () => {
    const definitions = `CREATE OR REPLACE PROCEDURE p(t STRING) RETURNS STRING LANGUAGE SQL AS
      DECLARE q STRING;
      BEGIN
        q := 'INSERT INTO ' || t || ' (a) SELECT b FROM s';
        EXECUTE IMMEDIATE :q;
        MERGE INTO m USING s ON m.id = s.id WHEN MATCHED THEN UPDATE SET m.v = s.v;
        RETURN 'ok';
      END;
      CREATE TABLE z (a int);`;
    const builder = running('Snowflake', `CALL p('x')`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "M.V <- S.V
      M rows: join M.ID
      M rows: join S.ID
      X.A <- S.B"
    `);
  });
});

describe('other sources of code', () => {
  test('a Db2 procedure', async () => {
    const definitions = `--#SET TERMINATOR @
      CREATE OR REPLACE PROCEDURE copy_sales () LANGUAGE SQL SPECIFIC copy_sales DYNAMIC RESULT SETS 0
      P1: BEGIN
        DECLARE v_total DECIMAL(9,2) DEFAULT 0;
        FOR r AS SELECT net FROM sales DO SET v_total = v_total + r.net; END FOR;
        INSERT INTO mart (total) VALUES (v_total);
      END P1
      @`;
    const builder = running('DB2', `CALL copy_sales()`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`"MART.TOTAL <- f(SALES.NET)"`);
  });

  test('a Teradata macro', async () => {
    const definitions = `REPLACE MACRO copy_sales (y INTEGER) AS (INS mart (net) SEL net FROM sales WHERE yr = :y;);`;
    const builder = running('Teradata', `EXEC copy_sales(2024)`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "mart.net <- sales.net
      mart rows: filter sales.yr"
    `);
  });

  test('a procedure that is not defined waits on its definition', async () => {
    const builder = running('Mysql', `CALL refresh()`);
    expect(await lineageOf(builder)).toMatchInlineSnapshot(`
      "gap: procedure
      problem: missing-definition"
    `);
  });

  test('a procedure that the configuration describes', async () => {
    const definitions = {
      'talend-lineage.yaml': `procedures: { log_*: {}, refresh: { reads: [sales], writes: [mart] } }`,
    };
    const builder = running('Mysql', `CALL log_start(); CALL refresh()`);
    expect(await lineageOf(builder, definitions)).toMatchInlineSnapshot(`
      "< mysql://db:3306 shop.sales
      > mysql://db:3306 shop.mart"
    `);
  });
});
