import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { packaged, readJson } from './files.js';

// Our own schemas are checked by the tests; checking them again would slow every start.
const ajv = new Ajv({ validateSchema: false, meta: false, strict: false, code: { optimize: false } });

/** Names the field and what is wrong with it, and never quotes its value. */
export function explain(errors: readonly ErrorObject[] | null | undefined): { field: string; problem: string } {
  const error = errors?.[0];
  const { missingProperty, additionalProperty, allowedValues } = (error?.params ?? {}) as {
    missingProperty?: string;
    additionalProperty?: string;
    allowedValues?: unknown[];
  };
  const path = [...(error?.instancePath.split('/').slice(1) ?? []), missingProperty ?? additionalProperty ?? ''];
  let problem = error?.message ?? 'is not valid';
  if (missingProperty) problem = 'is required';
  else if (additionalProperty) problem = 'is not a known key';
  else if (allowedValues) problem = `must be one of: ${allowedValues.join(', ')}`;
  return { field: path.filter(Boolean).join('.'), problem };
}

export const compile = <Shape>(schema: object): ValidateFunction<Shape> => ajv.compile<Shape>(schema);

/** A check against schemas/<name>.schema.json, compiled on first use. `where` names the data in the error. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the schema file is what proves the type
export function checker<Shape>(name: string): (data: unknown, where: string) => Shape {
  let validate: ValidateFunction<Shape> | undefined;
  return (data, where) => {
    validate ??= compile<Shape>(readJson(packaged(`schemas/${name}.schema.json`)) as object);
    if (validate(data)) return data;
    const { field, problem } = explain(validate.errors);
    throw new Error(`${where}: ${field || 'the whole'} ${problem}.`);
  };
}
