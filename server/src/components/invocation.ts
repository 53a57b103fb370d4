import { render, type Value } from '../java/value';
import { oncePerObject } from '../model/collections';
import { columnKey } from '../model/dataset';
import type { JobCall, JobIdentity } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import { placeKey } from '../model/place';
import type { Step } from '../model/step';
import type { Connection } from '../naming/connection';

/** A call together with what the caller hands over. */
export interface ChildCall extends Omit<JobCall, 'context'> {
  invocation: Invocation;
}

/** What a caller hands to a child. */
export interface Invocation {
  /** See `cloneOrderOf`. It must stay the first field. */
  cloneOrder?: Step[];
  caller: JobIdentity;
  context: string;
  values: Map<string, Value>;
  /** The shared connections that are open, by name. */
  connections: Map<string, Connection>;
  /** The caller's `JobWalk.literalRows`, for the steps that the values use. */
  literalRows: [Step, Value[]][];
}

/** A key that is equal for two invocations if they give the same lineage in a job with these variables. */
export function invocationKey(
  { context, values, connections }: Invocation,
  variables: Iterable<string> = values.keys(),
): string {
  const passed = [...variables].map((name) => {
    const value = values.get(name);
    return value && `${name}=${valueKey(value)}`;
  });
  const shared = [...connections].map(([name, { host, port, database, schema, current }]) =>
    [
      name,
      ...[host, port, database, schema, current?.database, ...(current?.schema ?? [])].map(
        (part) => part && render(part.pieces),
      ),
    ].join(),
  );
  return JSON.stringify([context, passed, shared]);
}

const valueKey = oncePerObject((value: Value): string => {
  // Two empty values that come from different variables are two problems, so their places are part of the key.
  const causes = value.pieces.map((piece) =>
    piece.kind === 'hole' && piece.reason === 'empty' && piece.variable ? placeKey(piece.variable.place) : '',
  );
  const origins = value.uses.map(({ step, kind }) => {
    const { origins, gaps } = originsOf(step);
    const columns = origins.map((origin) => `${columnKey(origin)} ${kind} ${origin.kind} ${origin.conditional}`);
    return [...columns, ...gaps.map((gap) => gap.reason)].join();
  });
  return render(value.pieces) + causes.join('') + origins.join('');
});
