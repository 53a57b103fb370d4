/** Seeded queries, views and routines over three tables of numbers. Every one gives the same rows each time it runs. */

export type Database = 'postgres' | 'mysql';

/** A job's SQL. A query's outputs are its columns, and a call's are the columns of the tables that it fills. */
export type Sample = { name: string } & ({ query: string; columns: string[] } | { call: string; tables: string[] });

interface Relation {
  sql: string;
  columns: string[];
}

const NUMBER = 'decimal(30,0)';
const ROW_COUNT = 12;
export const SOURCES = ['a', 'b', 'c'].map((sql) => ({ sql, columns: numbered(sql, 6) }));
export const OUTPUT_COLUMNS = numbered('o', 3);

function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, at) => `${prefix}${at}`);
}

function typed(names: string[]): string {
  return names.map((name) => `${name} ${NUMBER}`).join(', ');
}

export class Generator {
  /** In the order in which to run them. */
  private readonly definitions: string[] = [];
  private readonly views: Relation[] = [];
  private readonly functions: string[] = [];
  private readonly helpers: string[] = [];
  private count = 0;

  constructor(
    private readonly database: Database,
    private seed: number,
  ) {
    for (const { sql, columns } of SOURCES) {
      const rows = numbered('', ROW_COUNT).map((id) => `(${[id, ...columns.map(() => this.cell())].join(', ')})`);
      this.definitions.push(`CREATE TABLE ${sql} (id int PRIMARY KEY, ${typed(columns)})`);
      this.definitions.push(`INSERT INTO ${sql} VALUES ${rows.join(', ')}`);
    }
    this.times(4, () => this.defineFunction());
    this.times(3, () => this.defineHelper());
  }

  /** As a user would write it for the database's own client. */
  script(): string {
    const delimited = (text: string) => `DELIMITER //\n${text} //\nDELIMITER ;\n`;
    const isCompound = (text: string) => this.database === 'mysql' && text.includes(';');
    return this.definitions.map((text) => (isCompound(text) ? delimited(text) : `${text};\n`)).join('');
  }

  query(): Sample {
    const { sql, columns } = this.select(2);
    return { name: this.name('query'), query: sql, columns };
  }

  view(): Sample {
    const [name, { sql, columns }] = [this.name('view'), this.select(1, { mayReadViews: true })];
    const own = this.chance(0.3) ? columns.map(() => this.name('x')) : columns;
    this.definitions.push(`CREATE VIEW ${name} ${own === columns ? '' : `(${own.join(', ')}) `}AS ${sql}`);
    if (this.views.length < 8) this.views.push({ sql: name, columns: own });
    return { name, query: `SELECT * FROM ${name}`, columns: own };
  }

  procedure(): Sample {
    const [name, table] = [this.name('procedure'), this.name('out')];
    this.definitions.push(`CREATE TABLE ${table} (${typed(OUTPUT_COLUMNS)})`);
    const tables = [table, ...(this.chance(0.3) ? [this.defineTriggers(table)] : [])];
    const variables = numbered('v', 3);
    const body = [
      ...this.times(2 + this.below(2), () => this.statement(table, variables, 2)),
      this.write(table, variables),
    ];
    this.defineRoutine(`PROCEDURE ${name}()`, variables, body.join('\n'));
    return { name, call: `CALL ${name}()`, tables };
  }

  private select(depth: number, { width = 2 + this.below(2), mayReadViews = false } = {}): Relation {
    const names = this.times(width, () => this.name('x'));
    const inner = () => this.select(depth - 1, { width, mayReadViews });
    if (depth > 0 && this.chance(0.15)) {
      const [left, right] = [inner(), inner()];
      const operator = this.pick(['UNION ALL', 'UNION ALL', 'UNION', 'EXCEPT', 'INTERSECT']);
      return { ...left, sql: `SELECT * FROM (${left.sql}) l ${operator} SELECT * FROM (${right.sql}) r` };
    }
    const ctes: string[] = [];
    const unused = [...SOURCES, ...(mayReadViews ? this.views : [])];
    const relations = this.times(this.pick([1, 1, 2, 2, 3]), (): Relation => {
      const alias = this.name('t');
      let { sql, columns } = unused.splice(this.below(unused.length), 1)[0]!;
      if (depth > 0 && this.chance(0.35)) {
        ({ sql, columns } = this.select(depth - 1, { mayReadViews }));
        const cte = this.chance(0.4) && this.name('w');
        if (cte) ctes.push(`${cte} AS (${sql})`);
        sql = cte || `(${sql})`;
      }
      return {
        sql: `${sql} ${alias}`,
        columns: this.chance(0.5) ? columns : columns.map((each) => `${alias}.${each}`),
      };
    });
    const columns = relations.flatMap((each) => each.columns);
    const from = relations.map(({ sql, columns: own }, at) => {
      const join = this.pick(['JOIN', 'LEFT JOIN', 'RIGHT JOIN']);
      return at === 0 ? sql : `${join} ${sql} ON ${this.pick(own)} = ${this.pick(relations[at - 1]!.columns)}`;
    });
    const key = this.chance(0.25) && this.pick(columns);
    const values = names.map((_, at) => {
      if (key) return at === 0 ? key : this.aggregate(columns);
      return this.chance(0.12) ? this.window(columns) : this.expression(columns, 2, { maySelect: true });
    });
    const clauses = [
      ctes.length > 0 && `WITH ${ctes.join(', ')}`,
      `SELECT ${this.chance(0.08) ? 'DISTINCT ' : ''}${values.map((value, at) => `${value} AS ${names[at]}`).join(', ')}`,
      `FROM ${from.join(' ')}`,
      this.chance(0.35) && `WHERE ${this.chance(0.3) ? this.semiJoin(columns) : this.condition(columns)}`,
      key && `GROUP BY ${key}`,
      key && this.chance(0.3) && `HAVING ${this.aggregate(columns)} > 1`,
      this.chance(0.08) && `ORDER BY ${names.map((name, at) => this.pick([name, at + 1])).join(', ')} LIMIT 4`,
    ];
    return { sql: clauses.filter(Boolean).join(' '), columns: names };
  }

  private expression(values: string[], depth: number, { maySelect = false, mayCall = true } = {}): string {
    const inner = () => this.expression(values, depth - 1, { mayCall });
    if (depth === 0 || this.chance(0.35)) return this.pick(values);
    return this.pick([
      () => `(${inner()} ${this.pick(['+', '-'])} ${inner()})`,
      () => `${this.pick(['coalesce', 'greatest', 'least', 'nullif'])}(${inner()}, ${inner()})`,
      () => `CASE WHEN ${this.condition(values)} THEN ${inner()} ELSE ${inner()} END`,
      () => `CASE ${this.pick(values)} WHEN 1 THEN ${inner()} WHEN 2 THEN 7 END`,
      () => `CAST(${inner()} * 2 AS ${NUMBER})`,
      () => (mayCall && this.functions.length > 0 ? `${this.pick(this.functions)}(${inner()}, ${inner()})` : inner()),
      () => (maySelect ? this.lookup(values) : `abs(${inner()})`),
    ])();
  }

  private condition(values: string[]): string {
    const value = () => this.pick(values);
    return this.pick([
      () => `${value()} ${this.pick(['>', '<=', '<>'])} ${this.pick([value(), '1', '2'])}`,
      () => `${value()} IN (0, 2, 3)`,
      () => `(${value()} BETWEEN 1 AND 3 OR ${value()} IS NULL)`,
    ])();
  }

  private aggregate(columns: string[]): string {
    return `${this.pick(['sum', 'min', 'max', 'count'])}(${this.expression(columns, 1, { mayCall: false })})`;
  }

  private window(columns: string[]): string {
    const [value, part, order] = this.times(3, () => this.pick(columns));
    return `${this.pick(['rank()', `sum(${value})`])} OVER (PARTITION BY ${part} ORDER BY ${order})`;
  }

  /** The source under other names, so that a bare name of the query around it keeps its meaning. */
  private aside(): Relation & { id: string } {
    const [{ sql, columns }, alias] = [this.pick(SOURCES), this.name('t')];
    return { sql: `${sql} ${alias}`, columns: columns.map((name) => `${alias}.${name}`), id: `${alias}.id` };
  }

  private lookup(values: string[]): string {
    const { sql, columns } = this.aside();
    return `(SELECT ${this.aggregate(columns)} FROM ${sql} WHERE ${this.pick(columns)} = ${this.pick(values)})`;
  }

  private semiJoin(values: string[]): string {
    const { sql, columns } = this.aside();
    return this.chance(0.5)
      ? `${this.pick(values)} IN (SELECT ${this.pick(columns)} FROM ${sql} WHERE ${this.condition(columns)})`
      : `EXISTS (SELECT 1 FROM ${sql} WHERE ${this.pick(columns)} = ${this.pick(values)} + 1)`;
  }

  /** `variables` may be assigned, and `values` also has the fields of the loops around it. */
  private statement(table: string, variables: string[], depth: number, values = variables): string {
    const isPostgres = this.database === 'postgres';
    const inner = (known = values) =>
      this.times(1 + this.below(2), () => this.statement(table, variables, depth - 1, known)).join('\n');
    const { sql, columns, id } = this.aside();
    const plain = [
      () => this.assignment(this.pick(variables), this.expression(values, 2)),
      () => this.assignment(this.pick(variables), this.lookup(values)),
      () => `SELECT ${this.aggregate(columns)}, ${this.aggregate(columns)} INTO v0, v1 FROM ${sql};`,
      () => `CALL ${this.pick(this.helpers)}(${this.pick(values)}, ${this.pick(variables)});`,
      () => this.write(table, values),
      () =>
        `UPDATE ${table} SET o1 = ${this.expression([...OUTPUT_COLUMNS, ...values], 1)} WHERE o0 > ${this.pick(values)};`,
      () => `DELETE FROM ${table} WHERE o2 = ${this.pick(values)};`,
      () => this.throughTemporaryTable(table, values),
      () => {
        const parts = [`INSERT INTO ${table} SELECT ${this.pick(columns)}, `, `${this.pick(columns)}, 1 FROM ${sql}`];
        const text = `concat('${parts.join("', '")}')`;
        return isPostgres ? `EXECUTE ${text};` : `SET @text = ${text}; PREPARE made FROM @text; EXECUTE made;`;
      },
    ];
    const [row, counter] = [this.name('r'), this.name('i')];
    const rows = () =>
      `SELECT ${this.pick(columns)} AS f0, ${this.pick(columns)} AS f1 FROM ${sql} WHERE ${id} < 4 ORDER BY ${id}`;
    const nested = [
      () => `IF ${this.condition(values)} THEN ${inner()} END IF;`,
      () => `IF ${this.condition(values)} THEN ${inner()} ELSE ${inner()} END IF;`,
      () => {
        const body = inner([...values, `${row}.f0`, `${row}.f1`]);
        return isPostgres
          ? `DECLARE ${row} record; BEGIN FOR ${row} IN ${rows()} LOOP ${body} END LOOP; END;`
          : `FOR ${row} IN (${rows()}) DO ${body} END FOR;`;
      },
      () => {
        const [fetch, body] = [`FETCH ${row} INTO v1, v2;`, inner()];
        return isPostgres
          ? `DECLARE ${row} CURSOR FOR ${rows()}; BEGIN OPEN ${row}; LOOP ${fetch} EXIT WHEN NOT FOUND; ${body} END LOOP; CLOSE ${row}; END;`
          : `BEGIN DECLARE done int DEFAULT 0; DECLARE ${row} CURSOR FOR ${rows()}; DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = 1;
              OPEN ${row}; ${counter}: LOOP ${fetch} IF done THEN LEAVE ${counter}; END IF; ${body} END LOOP; CLOSE ${row}; END;`;
      },
      () => {
        const test = `${counter} < 3 AND ${this.condition(values)}`;
        const body = `${inner()} ${this.assignment(counter, `${counter} + 1`)}`;
        return isPostgres
          ? `DECLARE ${counter} int := 0; BEGIN WHILE ${test} LOOP ${body} END LOOP; END;`
          : `BEGIN DECLARE ${counter} int DEFAULT 0; WHILE ${test} DO ${body} END WHILE; END;`;
      },
    ];
    return this.pick(depth > 0 && this.chance(0.45) ? nested : plain)();
  }

  private write(table: string, values: string[]): string {
    const { sql, columns } = this.aside();
    const list = (known: string[]) => this.times(3, () => this.expression(known, 1)).join(', ');
    const target = this.pick([table, `${table} (o2, o0, o1)`]);
    return this.chance(0.5)
      ? `INSERT INTO ${target} VALUES (${list(values)});`
      : `INSERT INTO ${target} SELECT ${list([...columns, ...values])} FROM ${sql};`;
  }

  private throughTemporaryTable(table: string, values: string[]): string {
    const [name, { sql, columns }] = [this.name('tmp'), this.select(0, { width: 3 })];
    const creation = this.chance(0.5) ? `AS ${sql}` : `(${typed(columns)}); INSERT INTO ${name} ${sql}`;
    const update = `UPDATE ${name} SET ${columns[0]} = abs(${this.pick([...columns, ...values])}) WHERE ${this.condition(columns)};`;
    return `CREATE TEMPORARY TABLE ${name} ${creation}; ${this.chance(0.4) ? update : ''}
      INSERT INTO ${table} SELECT * FROM ${name}; DROP ${this.database === 'mysql' ? 'TEMPORARY ' : ''}TABLE ${name};`;
  }

  private defineFunction(): void {
    const [name, values] = [this.name('function'), ['p0', 'p1', 'v0']];
    const body = `${this.assignment('v0', this.chance(0.5) ? this.lookup(['p0']) : this.expression(values, 1))}
      IF ${this.condition(values)} THEN RETURN ${this.expression(values, 1)}; END IF;
      RETURN ${this.expression(values, 1)};`;
    this.defineRoutine(`FUNCTION ${name}(${typed(['p0', 'p1'])}) RETURNS ${NUMBER}`, ['v0'], body);
    this.functions.push(name);
  }

  /** A procedure that hands a value back. The first one calls itself. */
  private defineHelper(): void {
    const name = this.name('helper');
    const again = `IF p0 > 0 AND p0 < 4 THEN ${this.assignment('v0', 'p0 - 1')} CALL ${name}(v0, p1); END IF;`;
    const body = `${this.assignment('p1', `${this.pick(['p0', 'p1'])} + ${this.lookup(['p0'])}`)}`;
    const head = `PROCEDURE ${name}(p0 ${NUMBER}, INOUT p1 ${NUMBER})`;
    this.defineRoutine(head, ['v0'], this.helpers.length === 0 ? `${body} ${again}` : body);
    this.helpers.push(name);
  }

  /** One trigger changes the row, and another copies it to the table whose name this gives. */
  private defineTriggers(table: string): string {
    const [audit, fresh] = [this.name('audit'), OUTPUT_COLUMNS.map((name) => `NEW.${name}`)];
    this.definitions.push(`CREATE TABLE ${audit} (${typed(OUTPUT_COLUMNS)})`);
    const bodies = {
      BEFORE: this.assignment(this.pick(fresh), this.expression(fresh, 2, { maySelect: true })),
      AFTER: `INSERT INTO ${audit} VALUES (${this.times(3, () => this.expression(fresh, 1)).join(', ')});`,
    };
    for (const [timing, body] of Object.entries(bodies)) {
      const name = this.name('trigger');
      const head = `TRIGGER ${name} ${timing} INSERT ON ${table} FOR EACH ROW`;
      if (this.database === 'mysql') this.defineRoutine(head, [], body);
      else {
        this.defineRoutine(`FUNCTION ${name}() RETURNS trigger`, [], `${body} RETURN NEW;`);
        this.definitions.push(`CREATE ${head} EXECUTE FUNCTION ${name}()`);
      }
    }
    return audit;
  }

  private defineRoutine(head: string, variables: string[], body: string): void {
    const declared = variables.map((name) => `DECLARE ${name} ${NUMBER} DEFAULT 2;`).join(' ');
    this.definitions.push(
      this.database === 'postgres'
        ? `CREATE ${head} LANGUAGE plpgsql AS $$\n${declared}\nBEGIN\n${body}\nEND $$`
        : `CREATE ${head}\nBEGIN\n${declared}\n${body}\nEND`,
    );
  }

  private assignment(variable: string, value: string): string {
    return this.database === 'postgres' ? `${variable} := ${value};` : `SET ${variable} = ${value};`;
  }

  private cell(): string {
    return this.chance(0.08) ? 'NULL' : String(this.below(5));
  }

  private name(prefix: string): string {
    return `${prefix}_${++this.count}`;
  }

  private times<T>(count: number, make: () => T): T[] {
    return Array.from({ length: count }, make);
  }

  private pick<T>(choices: T[]): T {
    return choices[this.below(choices.length)]!;
  }

  private chance(share: number): boolean {
    return this.below(1000) < share * 1000;
  }

  /** Park and Miller's generator. */
  private below(limit: number): number {
    this.seed = (this.seed * 48271) % 2147483647;
    return Math.floor((this.seed / 2147483647) * limit);
  }
}
