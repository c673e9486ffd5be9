import * as z from 'zod';
import { NAMESPACE_NAME } from '../model/kubernetes/namespace';

const settings = z.strictObject({
  readOnly: z.boolean().optional(),
  protected: z.boolean().optional(),
  namespaces: z
    .array(z.string().regex(NAMESPACE_NAME, 'it is not the name of a namespace'))
    .min(1, 'name at least one, or leave the key out for all')
    .optional(),
});

export type ContextSettings = z.infer<typeof settings>;

/** A Map, since a context may be called "constructor". A name alone lists it. */
export const contextSettingsSchema = z
  .record(z.string(), settings.nullable())
  .transform((byName) => new Map(Object.entries(byName).map(([name, own]) => [name, own ?? {}])));

export const contextsOfferedSchema = z.enum(['all', 'listed', 'home']);

export type ContextsOffered = z.infer<typeof contextsOfferedSchema>;
