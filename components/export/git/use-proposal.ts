import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import type { Proposal } from '@/lib/model/api/git';
import type { GitSubject } from '@/lib/model/api/requests';
import { post } from '../../api/client';

export interface ProposalState {
  proposal: Proposal | undefined;
  loadError: Error | null;
  writeError: Error | null;
  isLoading: boolean;
  isWriting: boolean;
  answers: Record<string, string>;
  answer(question: string, option: string): void;
  reload(): unknown;
  commit(revision: string): void;
  push(commit: string): void;
}

/** With null, nothing is requested. */
export function useProposal(of: GitSubject | null): ProposalState {
  const client = useQueryClient();
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const queryKey = ['proposal', of, answers];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) => post<Proposal>('git/commit', { of, answers, dryRun: true }, signal),
    enabled: of !== null,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const write = useMutation({
    mutationFn: ([verb, body]: ['commit' | 'push', object]) => post<Proposal>(`git/${verb}`, { of, answers, ...body }),
    onSuccess: (proposal) => {
      client.setQueryData(queryKey, proposal);
      void client.invalidateQueries({ queryKey: ['git'] });
    },
  });
  // If the proposal cannot be read either, that error stands for both, and goes when it can be read again.
  const onError = (): void => void refetch().then(({ isError }) => isError && write.reset());
  return {
    proposal: error ? undefined : data,
    loadError: error,
    writeError: write.error,
    isLoading: isFetching,
    isWriting: write.isPending,
    answers,
    answer: (question, option) => setAnswers({ ...answers, [question]: option }),
    reload: refetch,
    commit: (revision) => write.mutate(['commit', { baseRevision: revision }], { onError }),
    push: (commit) => write.mutate(['push', { commit }], { onError }),
  };
}
