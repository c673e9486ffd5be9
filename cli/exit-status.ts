export const EXIT_STATUS = { fine: 0, findings: 1, couldNotDoTheJob: 2 } as const;
