import * as z from 'zod';

const namespace = z
  .string()
  .regex(/^(\*|[a-z\d]([a-z\d-]{0,61}[a-z\d])?)$/, 'it takes the name of a namespace, or "*" for all');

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
