import type { Expression } from './syntax';

const CREATES_MUTABLE = /^new\s+(?!(?:\w+\.)*(?:String|Big\w+|Integer|Long|Double|Float|Boolean|File|URL)\s*\()/;

const MAKES_MUTABLE =
  /^[\w.]+\.(?:getInstance|new[A-Z]\w*|create(?:Document|Element|\w+Node)|addElement|put(?:Array|Object)|matcher)\s*\([^()]*\)$/;

/** Tracks which local variables hold a list, a builder or another object that calls can change, and its other names. */
export class ObjectAliases {
  private readonly created = new Set<string>();
  private readonly aliases = new Map<string, Expression>();
  /** After `outer.add(inner)`, this has `outer` under `inner`. */
  private readonly nestings = new Map<string, Map<string, Expression>>();

  /** Notes an assignment. `source` is the value's code, and `alias` is the object's other name, as `a` in `b = a`. */
  bind(name: string, source: string, alias: Expression | undefined): void {
    const isMutable = CREATES_MUTABLE.test(source) || MAKES_MUTABLE.test(source) || this.isMutable(alias);
    if (isMutable) this.created.add(name);
    else this.created.delete(name);
    for (const [other, kept] of this.aliases) {
      if (other === name || (kept.kind === 'name' && kept.name === name)) this.aliases.delete(other);
    }
    this.nestings.delete(name);
    for (const wholes of this.nestings.values()) wholes.delete(name);
    if (alias && !(alias.kind === 'name' && alias.name === name)) this.aliases.set(name, alias);
  }

  /** After `globalMap.put("key", list)`, a change to `list` shows in `globalMap` too. */
  keepAlso(name: string, alias: Expression): void {
    this.aliases.set(name, alias);
  }

  /** `part` was put into `whole`, so a later change to it shows there too. */
  nest(part: Expression, whole: Expression): void {
    if (part.kind === 'name' && this.isMutable(part)) this.takeFrom(part.name, whole);
  }

  takeFrom(part: string, whole: Expression): void {
    if (whole.kind !== 'name') return;
    this.nestings.set(part, (this.nestings.get(part) ?? new Map<string, Expression>()).set(whole.name, whole));
  }

  /** The locals whose objects hold this one, at any depth. */
  containers(expression: Expression): Expression[] {
    if (expression.kind !== 'name' || !this.nestings.has(expression.name)) return [];
    const found = new Map<string, Expression>([[expression.name, expression]]);
    for (const part of found.keys()) for (const [name, whole] of this.nestings.get(part) ?? []) found.set(name, whole);
    return [...found.values()].slice(1);
  }

  isMutable(expression: Expression | undefined): boolean {
    return expression?.kind === 'name' && this.created.has(expression.name);
  }

  /** The expression, and the other names of its object. `bind` keeps the aliases free of cycles. */
  holders(expression: Expression): Expression[] {
    const alias = expression.kind === 'name' ? this.aliases.get(expression.name) : undefined;
    return alias ? [expression, ...this.holders(alias)] : [expression];
  }
}
