import type { Expression } from './syntax';

const CREATES_MUTABLE = /^new\s+(?!(?:\w+\.)*(?:String|Big\w+|Integer|Long|Double|Float|Boolean|File|URL)\s*\()/;

/** Which locals hold an object that a call can change, and where else that object is kept. */
export class Objects {
  private readonly created = new Set<string>();
  private readonly aliases = new Map<string, Expression>();

  /** The local gets another value. `source` is that value as written, and `alias` is set if it is kept elsewhere. */
  bind(name: string, source: string, alias: Expression | undefined): void {
    const isMutable = CREATES_MUTABLE.test(source) || this.isMutable(alias);
    if (isMutable) this.created.add(name);
    else this.created.delete(name);
    for (const [other, kept] of this.aliases) {
      if (other === name || (kept.kind === 'name' && kept.name === name)) this.aliases.delete(other);
    }
    if (alias && !(alias.kind === 'name' && alias.name === name)) this.aliases.set(name, alias);
  }

  keepAlso(name: string, alias: Expression): void {
    this.aliases.set(name, alias);
  }

  isMutable(expression: Expression | undefined): boolean {
    return expression?.kind === 'name' && this.created.has(expression.name);
  }

  /** The expression, and the others that give the same object. `bind` sees to it that they form no circle. */
  holders(expression: Expression): Expression[] {
    const alias = expression.kind === 'name' ? this.aliases.get(expression.name) : undefined;
    return alias ? [expression, ...this.holders(alias)] : [expression];
  }
}
