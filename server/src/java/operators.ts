import { concatenate, derivedFrom, known, textOf, transformed, truthOf, type Value } from './value';

export function operate(operator: string, operands: Value[]): Value {
  if (operator === '+' && operands.length > 1) return add(operands);
  const result = compute(operator, operands);
  if (result === undefined) return derivedFrom(operands);
  return { ...known(String(result), typeof result === 'number' ? 'number' : 'boolean'), uses: transformed(operands) };
}

/** `+` adds until it meets a string, and joins text from there on. */
function add(operands: Value[]): Value {
  const firstString = operands.findIndex(
    (operand) => !operand.type && operand.pieces.some((piece) => piece.kind === 'text'),
  );
  const sum = firstString < 0 ? operands : operands.slice(0, firstString);
  if (
    sum.length < 2 ||
    !sum.some((operand) => operand.type === 'number') ||
    sum.some(({ pieces }) => pieces.length === 0)
  ) {
    return concatenate(operands);
  }
  const numbers = integers(sum);
  const total = numbers
    ? { ...known(String(numbers.reduce((a, b) => a + b)), 'number'), uses: transformed(sum) }
    : derivedFrom(sum);
  return firstString < 0 ? total : concatenate([total, ...operands.slice(firstString)]);
}

function compute(operator: string, operands: Value[]): number | boolean | undefined {
  const truths = operands.map(truthOf);
  if (operator === '!') return truths[0] === undefined ? undefined : !truths[0];
  if (operator === '&&') return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
  if (operator === '||') return truths.includes(true) ? true : truths.includes(undefined) ? undefined : false;
  if (operator === '==' || operator === '!=') {
    const isEqual = areEqual(operands);
    return isEqual === undefined ? undefined : isEqual === (operator === '==');
  }
  const [a, b, more] = integers(operands) ?? [];
  if (a === undefined || more !== undefined) return undefined;
  if (b === undefined) return operator === '-' ? -a : undefined;
  return { '-': a - b, '*': a * b, '<': a < b, '>': a > b, '<=': a <= b, '>=': a >= b }[operator];
}

function areEqual([a, b, more]: Value[]): boolean | undefined {
  if (!a || !b || more) return undefined;
  const [first, second] = [textOf(a), textOf(b)];
  if (first === undefined || second === undefined) return undefined;
  if (a.type === 'null' || b.type === 'null') return a.type === b.type;
  // On strings, `==` compares references, so its result is not known.
  return a.type && a.type === b.type ? first === second || Number(first) === Number(second) : undefined;
}

function integers(values: Value[]): number[] | undefined {
  const numbers = values.map((value) => {
    const text = value.type === 'number' ? textOf(value) : undefined;
    return text?.includes('.') ? NaN : Number(text);
  });
  return numbers.every(Number.isSafeInteger) ? numbers : undefined;
}
