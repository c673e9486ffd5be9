import * as z from 'zod';
import { NAMESPACE_NAME } from '../model/kubernetes/namespace';

const namespace = z
  .string()
  .refine((name) => name === '*' || NAMESPACE_NAME.test(name), 'it must be the name of a namespace, or "*" for all');

export const webhookSettingsSchema = z.strictObject(
  { namespaces: z.array(namespace).min(1, 'name at least one, or "*" for all') },
  {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? 'it takes only namespaces; the address is a secret, and goes in PROBEDECK_WEBHOOK_URL'
        : undefined,
  },
);

export type WebhookSettings = z.infer<typeof webhookSettingsSchema>;
