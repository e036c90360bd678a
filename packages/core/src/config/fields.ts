import { closest } from 'fastest-levenshtein';
import * as z from 'zod';

export const text = z.string().regex(/\S/, 'expected text that is not blank');
export const positiveInteger = z.int().positive();

function oneOrMany(list: z.ZodArray<typeof text>) {
  return z
    .union([text, list], { error: 'expected a string or a list of strings' })
    .transform((value) => (typeof value === 'string' ? [value] : value));
}

/** One string, or a list that may be empty. */
export const texts = oneOrMany(z.array(text));
/** One string, or a list of at least one. */
export const textList = oneOrMany(z.array(text).min(1));

/** A mapping. Its unknown keys are issues that carry the nearest known key; the loader makes them warnings. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  const schema = z.looseObject(shape).superRefine((value, context) => {
    for (const key of Object.keys(value).filter((name) => !known.includes(name))) {
      context.addIssue({ code: 'custom', path: [key], params: { nearest: closest(key, known) } });
    }
  });
  return schema as unknown as z.ZodObject<Shape>;
}
