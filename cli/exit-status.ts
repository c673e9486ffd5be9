export const EXIT_STATUS = { ok: 0, findings: 1, error: 2 } as const;
