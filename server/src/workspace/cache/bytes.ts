/**
 * Lineage says the same few things very often: a file in every place, a name at every component, the fields of every
 * step. Here each is stored once. `v8.serialize` alone gives five times the bytes and takes seven times as long to read
 * them, and msgpackr, cbor-x and devalue take two to four times as long to write them.
 */
import { deserialize, serialize } from 'node:v8';

/** Data is a list of numbers. The low bits of each say what the rest means. */
const [NUMBER, VALUE, MET_BEFORE, ARRAY, MAP, RECORD] = [0, 1, 2, 3, 4, 5];
const KIND_BITS = 3;
const MAX_NUMBER = 2 ** 28 - 1;

type Flat = [values: unknown[], fieldLists: string[][], codes: Uint8Array];

interface FieldList {
  position?: number;
  /** By the next field. */
  longer: Map<string, FieldList>;
}

/** Takes what `structuredClone` takes, and keeps shared parts shared. */
export function toBytes(data: unknown): Buffer {
  const [values, met] = [new Map<unknown, number>(), new Map<object, number>()];
  const fieldLists: string[][] = [];
  const noFields: FieldList = { longer: new Map() };
  let [codes, length] = [Buffer.allocUnsafe(4000), 0];

  const put = (kind: number, number: number): void => {
    if (length + 5 > codes.length) codes = Buffer.concat([codes], length * 3);
    let code = (number << KIND_BITS) | kind;
    for (; code > 127; code >>= 7) codes[length++] = code | 128;
    codes[length++] = code;
  };
  const putValue = (value: unknown): void => {
    let position = values.get(value);
    if (position === undefined) values.set(value, (position = values.size));
    put(VALUE, position);
  };
  const meet = (part: object, kind: number, number: number): void => {
    met.set(part, met.size);
    put(kind, number);
  };
  const positionOfFields = (record: object): number => {
    let list = noFields;
    for (const field in record) {
      let longer = list.longer.get(field);
      if (!longer) list.longer.set(field, (longer = { longer: new Map() }));
      list = longer;
    }
    return (list.position ??= fieldLists.push(Object.keys(record)) - 1);
  };
  const write = (part: unknown): void => {
    if (typeof part === 'number' && (part & MAX_NUMBER) === part) return put(NUMBER, part);
    if (typeof part !== 'object' || part === null) return putValue(part);
    const earlier = met.get(part);
    if (earlier !== undefined) return put(MET_BEFORE, earlier);
    if (Array.isArray(part)) {
      meet(part, ARRAY, part.length);
      for (let index = 0; index < part.length; index++) write(part[index]);
    } else if (part instanceof Map) {
      meet(part, MAP, part.size);
      for (const entry of part) entry.forEach(write);
    } else if (Object.getPrototypeOf(part) === Object.prototype) {
      meet(part, RECORD, positionOfFields(part));
      for (const field in part) write(part[field as keyof object]);
    } else {
      putValue(part);
    }
  };
  write(data);
  return serialize([[...values.keys()], fieldLists, codes.subarray(0, length)] satisfies Flat);
}

export function fromBytes<T>(bytes: Uint8Array): T {
  const [values, fieldLists, codes] = deserialize(bytes) as Flat;
  const met: object[] = [];
  let at = 0;

  const read = (): unknown => {
    let code = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) code |= ((byte = codes[at++] as number) & 127) << shift;
    const number = code >> KIND_BITS;
    switch (code - (number << KIND_BITS)) {
      case NUMBER:
        return number;
      case VALUE:
        return values[number];
      case MET_BEFORE:
        return met[number];
      case ARRAY: {
        const array = new Array<unknown>(number);
        met.push(array);
        for (let index = 0; index < number; index++) array[index] = read();
        return array;
      }
      case MAP: {
        const map = new Map<unknown, unknown>();
        met.push(map);
        for (let index = 0; index < number; index++) map.set(read(), read());
        return map;
      }
      default: {
        const record: Record<string, unknown> = {};
        met.push(record);
        for (const field of fieldLists[number] as string[]) {
          // A user's name, such as a server's, can be a field.
          if (field === '__proto__') Object.defineProperty(record, field, { value: read(), enumerable: true });
          else record[field] = read();
        }
        return record;
      }
    }
  };
  return read() as T;
}
